! Large products, whose edges do not fill a tile, agree with the definition at any stride.
program large_matmul
  implicit none
  real(8) :: a(67, 261), b(261, 41), c(67, 41)
  real :: x(35, 35), y(35, 35)
  integer :: i, j
  a = reshape([(mod(7*i, 13) - 6, i=1, size(a))], shape(a))
  b = reshape([(mod(5*i, 11) - 5, i=1, size(b))], shape(b))
  c = matmul(a, b)
  if (any(c /= reshape([((sum(a(i, :)*b(:, j)), i=1, 67), j=1, 41)], shape(c)))) error stop 1
  if (any(matmul(transpose(b), transpose(a)) /= transpose(c))) error stop 2
  if (any(matmul(a(67:1:-2, :), b(:, 2::3)) /= c(67:1:-2, 2::3))) error stop 3
  x = real(a(:35, :35))
  y = x
  x = matmul(x, x + 1)
  if (any(x /= reshape([((sum(y(i, :)*(y(:, j) + 1)), i=1, 35), j=1, 35)], shape(x)))) error stop 4
  print '(a)', 'ok'
end program
