! flags: -fopenacc
! expect: pass
! A FORALL in kernels is shared out only if no iteration needs what another replaces.
program forall_in_kernels
  implicit none
  integer, parameter :: n = 300
  integer :: a(n, n), b(n, n), v(n*n), i, j
  a = 0
  b = 0
  v = [(i, i = 1, n*n)]
  !$acc kernels copy(a, b, v)
  forall (i = 1:n, j = n:1:-1) a(i, j) = i - j
  forall (i = 1:n, j = 1:n, i /= j)
    b(i, j) = a(j, i)
    a(i, j) = a(i, j) + b(i, j)
  end forall
  forall (j = 1:n:2) a(:, j) = sum(b(:, j))
  forall (i = 2:n*n) v(i) = v(i - 1)
  forall (i = 2:n*n, mod(v(i - 1), 2) == 0) v(i) = 0
  !$acc end kernels
  if (any(b /= reshape([((j - i, i = 1, n), j = 1, n)], [n, n]))) error stop 1
  if (any(a(:, 2::2) /= 0) .or. any(a(7, ::2) /= [(j*n - n*(n + 1)/2, j = 1, n, 2)])) error stop 2
  if (any(v(3:) /= [(merge(0, i - 1, mod(i, 2) == 0), i = 3, n*n)])) error stop 3
  print '(a)', 'ok'
end program
