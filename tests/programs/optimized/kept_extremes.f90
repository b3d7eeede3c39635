! flags: -march=native
! Running extremes in elements, searches through math, and products whose inner length only one side declares.
program kept_extremes
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 77
  real(8) :: b(n, 3), top(2, 3), turn(3, 3)
  real(8), allocatable :: x(:, :), never(:)
  integer :: i, j

  b = reshape([(mod(i*i, 53) - 20, i = 1, 3*n)], shape(b))
  b(9, 2) = ieee_value(1d0, ieee_quiet_nan)
  top = reshape([0, 0, 0, 0, 99, -99], shape(top))
  do j = 1, 3
    do i = 1, n
      if (abs(b(i, j)) > top(1, j)) top(1, j) = abs(b(i, j))
      if (b(i, j) == b(i, j)) top(2, j) = min(top(2, j), b(i, j))
    end do
  end do
  if (any(top(1, :) /= [maxval(abs(b(:, :2)), 1), 99d0]) .or. any(top(2, :) /= [minval(b(:, :2), 1), -99d0])) error stop 1
  do i = 1, n
    if (b(i, 1) > 1000) never(3) = max(never(3), b(i, 1))
  end do
  ! Here the element is also one of those that the loop reads.
  b(:, 3) = -[(i, i = 1, n)]
  j = 40
  do i = 1, n
    b(j, 3) = max(b(j, 3), b(i, 3) + 1)
  end do
  if (b(j, 3) /= 1) error stop 2

  do j = 1, n, 19
    b(:, 1) = 1
    b(j, 1) = -0.25d0
    if (findloc(abs(1/b(:, 1)) > 2, .true., 1) /= j .or. all(sqrt(abs(b(:, 1))) > 0.7d0) .or. any(abs(b(:, 1)) > 1)) error stop 3
  end do

  turn = reshape([0, 1, 0, 0, 0, 2, 3, 0, 0], shape(turn))
  x = reshape([(i, i = 1, 12)], [3, 4])
  do j = 1, 4
    if (any(matmul(turn, x(:, j)) /= [3*x(3, j), x(1, j), 2*x(2, j)])) error stop 4
  end do
  print *, 'ok'
end program
