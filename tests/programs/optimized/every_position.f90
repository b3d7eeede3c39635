! flags: -march=native
! Searches and counts of each short length, with what is sought at each place, and other hits just outside the array.
program every_position
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: x(0:71)
  logical :: flags(0:71)
  integer :: n, first, last

  do n = 0, 70
    x = -1
    x(1:n) = 1
    x(2:n:5) = ieee_value(1d0, ieee_quiet_nan)
    flags = x < 0
    call check(x(1:n), flags(1:n), n, 0, 0)
    do first = 1, n
      do last = first, n, 3
        block
          real(8) :: y(0:71)
          y = x
          y(first) = -1
          y(last) = -1
          flags = y < 0
          call check(y(1:n), flags(1:n), n, first, last)
        end block
      end do
    end do
  end do
  print *, 'ok'
contains
  subroutine check(a, negative, n, first, last)
    integer, intent(in) :: n, first, last
    real(8), intent(in) :: a(n)
    logical, intent(in) :: negative(n)
    integer :: hits
    hits = min(first, 1) + min(last - first, 1)
    if (any(a < 0) .neqv. first > 0) error stop 1
    if (all(.not. negative) .neqv. first == 0) error stop 2
    if (findloc(a, -1d0, 1) /= first .or. findloc(a, -1d0, 1, back=.true.) /= last) error stop 3
    if (findloc(negative, .true., 1, back=mod(n, 2) == 0) /= merge(last, first, mod(n, 2) == 0)) error stop 4
    if (first > 0 .and. (minloc(a, 1) /= first .or. minloc(a, 1, back=.true.) /= last)) error stop 5
    if (count(negative) /= hits .or. count(a < 0, kind=8) /= hits) error stop 6
    if (parity(negative) .neqv. hits == 1) error stop 7
  end subroutine
end program
