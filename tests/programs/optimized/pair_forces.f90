! flags: -O3 -march=native -fopenmp
! A loop over pairs adds to both bodies. One sum may wait for the end only if the loop never comes to that body.
program pair_forces
  implicit none
  integer, parameter :: n = 70
  real(8) :: x(3, n), f(3, n), g(n), want(n), d(3), moments(3), most
  integer :: i, j, first, least
  x = reshape([(2d0**mod(i*i, 5), i = 1, 3*n)], shape(x))
  f = 0
  do i = 1, n - 1
    do j = i + 1, n
      d = x(:, j) - x(:, i)
      d = d*(x(1, i)/x(2, j))*(x(2, i)/x(1, j))
      f(:, i) = f(:, i) + d
      f(:, j) = f(:, j) - d
    end do
  end do
  do i = 1, n
    if (f(3, i) /= sum((x(3, i + 1:) - x(3, i))*x(1, i)*x(2, i)/x(1, i + 1:)/x(2, i + 1:)) &
        - sum((x(3, i) - x(3, :i - 1))*x(1, :i - 1)*x(2, :i - 1))/x(1, i)/x(2, i)) error stop 1
  end do

  ! Here it does, and doubles what has been added so far.
  first = 20 + command_argument_count()
  g = 1
  do j = first - 9, n
    g(first) = g(first) + x(1, j)/x(2, j)/x(3, j)
    g(j) = 2*g(j)
  end do
  want = 1/x(2, :)/x(3, :)*x(1, :)
  if (g(20) /= 2*(1 + sum(want(11:20))) + sum(want(21:))) error stop 2
  g = 1
  do j = 1, first
    g(first) = g(first) + x(1, j)/x(2, j)/x(3, j)
    g(j) = 2*g(j)
  end do
  if (g(20) /= 2*(1 + sum(want(:20)))) error stop 3

  moments = 1
  most = -1
  least = 99
  !$omp parallel do reduction(+:moments)
  do j = 1, n
    moments = moments + x(1, j)*x(:, j)
    !$omp atomic
    most = max(most, x(2, j) + j)
    !$omp atomic
    least = min(n - j, least)
  end do
  if (any(moments /= 1 + matmul(x, x(1, :))) .or. most /= maxval(x(2, :) + [(j, j = 1, n)]) .or. least /= 0) error stop 4
  print '(a)', 'ok'
end program
