! flags: -fopenmp -stdpar
! devices: sim
! DO CONCURRENT, with locality, works on the copy that an OpenMP directive mapped.
program stdpar_on_mapped_data
  implicit none
  real, allocatable :: a(:)
  real :: t, scale, total
  integer :: i
  allocate (a(1000), source=1.)
  scale = 2; total = 0
  !$omp target enter data map(to: a)
  do concurrent(i=1:1000) local(t) local_init(scale) shared(a) reduce(+:total)
    t = scale*a(i)
    a(i) = t
    total = total + t
  end do
  if (total /= 2000 .or. any(a /= 1)) error stop 1
  !$omp target exit data map(from: a)
  if (any(a /= 2)) error stop 2
  print '(a)', 'ok'
end program
