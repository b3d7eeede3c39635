! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  use openacc
  integer :: a(10)
  a = 1
  call acc_copyin_async(a, 3) ! note: started here
  call acc_wait(2)
  a(4) = 2 ! report: pending-access
end program
