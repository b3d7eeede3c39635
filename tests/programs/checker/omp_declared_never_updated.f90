! flags: -fopenmp -fsanitize=offload
! devices: sim
! expect: report
! stderr: omp target update to\(dt\)
module settings
  real :: dt = 1
  !$omp declare target (dt)
end module

program main
  use settings
  real :: x
  dt = 2
  !$omp target map(from: x)
  x = dt ! report: stale-device-read
  !$omp end target
end program
