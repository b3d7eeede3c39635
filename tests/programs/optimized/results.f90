! Results of a size that is not constant, in the caller's stack, in the variable that gets them, and on the heap.
module makers
  implicit none
  integer, allocatable :: global(:)
contains
  pure function ramp(n, first) result(r)
    integer, intent(in) :: n, first
    integer :: r(0:n - 1), i
    r = [(first + i, i = 0, n - 1)]
  end function

  pure function reversed(a) result(r)
    integer, intent(in) :: a(:)
    integer :: r(size(a)), i
    do i = 1, size(a)
      r(i) = a(size(a) + 1 - i)
    end do
  end function

  function reversed_global(n) result(r)
    integer, intent(in) :: n
    integer :: r(n), i
    do i = 1, n
      r(i) = global(n + 1 - i)
    end do
  end function

  pure function table(m, n) result(r)
    integer, intent(in) :: m, n
    real(8) :: r(m, n)
    r = reshape(ramp(m*n, 1), [m, n])
  end function

  pure recursive function stars(n) result(s)
    integer, intent(in) :: n
    character(n) :: s
    if (n > 0) s = stars(n - 1)//achar(97 + mod(n, 26))
  end function

  subroutine flip(a)
    integer, intent(inout) :: a(:)
    a = reversed(a)
  end subroutine

  subroutine fill(a, first)
    integer, intent(out) :: a(:, :)
    integer, intent(in) :: first
    a(:, 2) = ramp(size(a, 1), first)
  end subroutine
end module

subroutine check(n)
  use makers
  implicit none
  integer, intent(in) :: n
  integer :: fixed(n), grid(n, 3), i
  integer, allocatable :: list(:)
  integer, allocatable, target :: aimed(:)
  integer, pointer :: aim(:)
  real(8), allocatable :: matrix(:, :)
  character(:), allocatable :: text

  fixed = ramp(n, 1)
  fixed = reversed(fixed)
  if (any(fixed /= [(i, i = n, 1, -1)])) error stop 1
  call flip(fixed)
  grid = 0
  grid(:, 3) = reversed(fixed)
  grid(:, 1) = reversed(grid(:, 3))
  call fill(grid(n:1:-1, :), 5)
  if (any(grid(:, 1) /= fixed) .or. any(grid(:, 2) /= grid(:, 3) + 4)) error stop 2

  allocate (list(-2:n - 3))
  list = ramp(n, 7)
  if (n > 0 .and. lbound(list, 1) /= -2 .or. any(list /= fixed + 6)) error stop 3
  list = ramp(n/2 + 1, 1)
  if (n > 2 .and. lbound(list, 1) /= 1 .or. any(list /= [(i, i = 1, n/2 + 1)])) error stop 4
  list = ramp(2*n + 3, 1)
  list = reversed(list(:n))
  if (size(list) /= n .or. any(list /= n + 1 - fixed)) error stop 5
  deallocate (list)
  list = ramp(n, 1)
  list = [list, ramp(2, n + 1)]
  if (any(list /= ramp(n + 2, 1))) error stop 6

  aimed = ramp(n, 1)
  aim => aimed
  aimed = reversed(aim)
  global = ramp(n, 1)
  global = reversed_global(n)
  if (any(aim /= n + 1 - fixed) .or. any(global /= aim)) error stop 7

  matrix = table(n, 3)
  matrix = table(3, n)
  if (any(shape(matrix) /= [3, n]) .or. any(matrix(2, :) /= 3*fixed - 1)) error stop 8
  text = stars(n)
  if (len(text) /= n .or. any([(text(i:i) /= achar(97 + mod(i, 26)), i = 1, n)])) error stop 9
end subroutine

program results
  integer :: n
  do n = 0, 700, 7
    call check(n)
  end do
  print *, 'ok'
end program
