! flags: -fopenacc
! Array statements on dummies whose columns do and do not follow each other in memory.
program seamless
  implicit none
  integer, target :: x(3, 8, 4), y(3, 8, 4)
  integer, pointer :: p(:, :)
  integer :: want(3, 8, 4), i, step

  do step = -2, 2
    if (step == 0) cycle
    x = reshape([(i, i = 1, size(x))], shape(x))
    y = 2*x
    want = x
    associate (first => merge(1, 8, step > 0), last => merge(8, 1, step > 0))
      want(:, first:last:step, :) = 3*x(:, first:last:step, :)
      call add(x(:, first:last:step, :), y(:, first:last:step, :))
    end associate
    if (any(x /= want)) error stop 1
  end do

  ! A dimension of one element has a stride that says nothing of the next.
  x = 1
  call add(x(2:2:5, :, 1:2), y(1:1, :, 3:4))
  if (any(x(2, :, 1:2) /= 1 + y(1, :, 3:4)) .or. count(x /= 1) /= 16) error stop 2
  x = 1
  call add(x(3:1:-1, 8:1:-1, 4:1:-1), y)
  if (any(x /= 1 + y(3:1:-1, 8:1:-1, 4:1:-1))) error stop 3
  call add(x(:, 1:0, :), y(:, 5:4, :))

  p => y(2, :, :)
  if (total(p) /= sum(y(2, :, :)) .or. total(y(1:2, :, 2)) /= sum(y(1:2, :, 2))) error stop 4
  where (p > 100) p = 0
  if (any(y(2, :, :) > 100) .or. count(y == 0) /= 15) error stop 5
  print *, 'ok'
contains
  subroutine add(a, b)
    integer, intent(inout) :: a(:, :, :)
    integer, intent(in) :: b(:, :, :)
    a = a + b
  end subroutine

  integer function total(a)
    integer, intent(in) :: a(:, :)
    total = sum(a(:, :1)) + sum(a(:, 2:), a(:, 2:) > 0)
  end function
end program
