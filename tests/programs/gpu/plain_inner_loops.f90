! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! An inner loop with no directive may become a gang's lanes, but only if nothing can tell.
program main
  implicit none
  integer, parameter :: n = 200, m = 3
  real :: a(n, m), b(n, m), t, change, sums(m), in_order(m)
  integer :: i, j, k, ends(m)
  a = reshape([(1.0/i, i = 1, n*m)], [n, m])
  change = 0
  !$acc kernels
  do j = 1, m
    do i = 1, n
      t = 2*a(i, j)
      b(i, j) = t
      change = max(change, t)
    end do
  end do
  !$acc end kernels
  if (any(b /= 2*a) .or. change /= 2) error stop 1

  b = 1
  !$acc parallel loop private(t)
  do j = 1, m
    do i = 2, n
      b(i, j) = b(i - 1, j) + 1
    end do
    t = 0
    do i = 1, n
      t = t + a(i, j)
    end do
    sums(j) = t
    do k = 1, n - j
      a(k, j) = -a(k, j)
    end do
    ends(j) = k
  end do
  in_order = 0
  do i = 1, n
    in_order = in_order + abs(a(i, :))
  end do
  if (any(b(n, :) /= n) .or. any(sums /= in_order) .or. any(ends /= [n, n - 1, n - 2])) error stop 2
  print '(a)', 'ok'
end program
