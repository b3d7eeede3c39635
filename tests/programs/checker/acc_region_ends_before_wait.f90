! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  integer :: a(100)
  !$acc data copyout(a)
  !$acc kernels async(1) ! note: started here
  a = 1
  !$acc end kernels
  !$acc end data ! report: pending-access
  !$acc wait
end program
