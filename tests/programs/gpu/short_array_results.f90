! flags: -fopenacc
! Reductions into short arrays, atomic extremes, and temporaries whose size only the device knows.
program short_array_results
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), sums(0:4), least(2, 2), seen(n), i, m
  real(8) :: top
  a = [(mod(7*i, 1009), i = 1, n)]
  sums = 1
  least = 5000
  !$acc parallel loop reduction(+:sums) reduction(min:least)
  do i = 1, n
    sums(mod(i, 5)) = sums(mod(i, 5)) + a(i)
    least(mod(i, 2) + 1, 2) = min(least(mod(i, 2) + 1, 2), a(i) + i)
  end do
  if (any(sums /= 1 + [sum(a(5::5)), (sum(a(i::5)), i = 1, 4)]) .or. any([least] /= [5000, 5000, 16, 8])) error stop 1

  top = -1
  m = 0
  !$acc parallel loop copy(top, m)
  do i = 1, n
    !$acc atomic update
    top = max(top, real(a(i), 8))
    !$acc atomic capture
    m = min(-a(i), m)
    seen(i) = m
    !$acc end atomic
  end do
  if (top /= 1008 .or. m /= -1008 .or. any(seen > -a)) error stop 2

  seen = a
  !$acc data copyin(m)
  !$acc serial present(m)
  m = n - 5
  !$acc end serial
  !$acc kernels
  a(2:m) = a(1:m - 1)
  !$acc end kernels
  !$acc end data
  if (any(a /= [seen(1), seen(:n - 6), seen(n - 4:)])) error stop 3
  print '(a)', 'ok'
end program
