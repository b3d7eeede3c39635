! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! stderr: update device\(u\(0\)\)
! An update of all of u would undo what the first kernel did.
program main
  integer :: u(0:4)
  u = 0
  !$acc data copy(u)
  !$acc kernels
  u(1:) = 1
  !$acc end kernels
  u(0) = 5
  !$acc kernels
  u(1) = u(0) ! report: stale-device-read
  !$acc end kernels
  !$acc end data
end program
