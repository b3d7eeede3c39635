! flags: -fopenmp
! devices: host sim
! expect: pass
! The limits belong to the GPU. Without --offload-arch, a target region
! may do real(16) and real(10) arithmetic, in full precision.
program no_gpu_requested
  implicit none
  real(16) :: q, rest
  real(10) :: e
  q = 2.0_16**(-100); e = 2.0_10**(-60)
  !$omp target map(tofrom: q, e) map(from: rest)
  q = 1 + q
  e = 1 + e
  rest = q - 1
  !$omp end target
  if (rest /= 2.0_16**(-100) .or. e - 1 /= 2.0_10**(-60)) error stop 1
  print '(a)', 'ok'
end program
