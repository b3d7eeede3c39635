! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  integer :: a(4)
  a = 0
  !$acc data copyin(a)
  !$acc host_data use_device(a)
  print *, a(2) ! report: unmapped-access
  !$acc end host_data
  !$acc end data
end program
