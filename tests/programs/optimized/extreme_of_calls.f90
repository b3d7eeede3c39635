! flags: -O3 -march=native
! A loop that keeps the greatest result of an impure function still calls it as written, and the function sees what it may.
module watching
  implicit none
  real(8) :: best, seen(40)
  integer :: calls = 0, place = 1
contains
  real(8) function watch(x)
    real(8), intent(in) :: x
    calls = calls + 1
    seen(min(calls, 40)) = best
    place = 3 - place
    watch = x
  end function

  real(8) function greatest(f, x)
    procedure(watch) :: f
    real(8), intent(in) :: x(:)
    integer :: i
    greatest = -1
    do i = 1, size(x)
      greatest = max(greatest, f(x(i)))
    end do
  end function
end module

program extreme_of_calls
  use watching
  implicit none
  real(8) :: x(40), y, pair(2), own
  integer :: i

  x = [(i, i = 1, 40)]
  best = 0
  y = greatest(watch, x)
  if (y /= 40 .or. calls /= 40) error stop 1
  calls = 0
  pair = 0
  do i = 1, 40
    y = watch(x(i))
    best = max(best, y)
    pair(place) = max(pair(place), y)
  end do
  if (any(seen /= x - 1) .or. any(pair /= [40, 39])) error stop 2
  own = 0
  do i = 1, 40
    y = peek(i)
    own = max(own, y)
  end do
  if (own /= 40) error stop 3
  print *, 'ok'
contains
  real(8) function peek(i)
    integer, intent(in) :: i
    calls = i
    peek = own + 1
  end function
end program
