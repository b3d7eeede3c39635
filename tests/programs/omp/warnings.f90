! flags: -fopenmp -fopenacc
program warnings
  implicit none
  integer :: i, t, u, s, a(4)
  t = 3; s = 0
  !$omp error severity(warning) message('mind the gap')   ! warning: mind the gap
  !$omp parallel do private(t, u)
  do i = 1, 4
    u = i
    a(i) = t + u   ! warning: 't' is read before it is set
  end do
  !$acc parallel loop private(t)
  do i = 1, 4
    a(i) = a(i) - t   ! warning: 't' is read before it is set
  end do
  if (any(a /= [1, 2, 3, 4])) error stop 1
  !$omp parallel do reduction(inscan, +: s) private(u)
  do i = 1, 4
    u = a(i)
    s = s + u
    !$omp scan inclusive(s)
    if (s < 0) a(i) = u   ! warning: 'u' does not keep its value
  end do
  print '(a)', 'ok'
end program
