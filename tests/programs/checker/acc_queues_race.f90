! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! stderr: queue 1 may still be writing
program main
  integer :: a(100), b(100), i
  !$acc data create(a) copyout(b)
  !$acc parallel loop async(1) ! note: started here
  do i = 1, 100
    a(i) = i
  end do
  !$acc parallel loop async(2) ! report: pending-access
  do i = 1, 100
    b(i) = a(101 - i)
  end do
  !$acc wait
  !$acc end data
end program
