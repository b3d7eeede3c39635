! flags: -march=native
! Running extremes in elements that move with an outer index of the same construct.
program nested_extremes
  implicit none
  integer, parameter :: n = 77, m = 30
  real(8) :: b(n, m), top(m), low(n)
  integer :: i, j

  b = reshape([(mod(i*i, 53) + i/n, i = 1, n*m)], shape(b))
  top = 0
  low = 999
  call by_columns(b, top)
  call by_rows(b, low)
  if (any(top /= maxval(b, 1)) .or. any(low /= minval(b, 2))) error stop 1
  print *, 'ok'
contains
  subroutine by_columns(b, top)
    real(8) :: b(:, :), top(:)
    do concurrent (j = 1:size(b, 2), i = 1:size(b, 1)) reduce(max:top)
      top(j) = max(top(j), b(i, j))
    end do
  end subroutine

  subroutine by_rows(b, low)
    real(8) :: b(:, :), low(:)
    do concurrent (j = 1:size(b, 2), i = 1:size(b, 1)) reduce(min:low)
      low(i) = min(low(i), b(i, j))
    end do
  end subroutine
end program
