! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  integer :: a(10), i
  a = 0
  !$acc parallel loop async(1) copy(a(2:10))
  do i = 2, 10
    a(i) = a(i - 1) ! report: unmapped-access
  end do
  !$acc wait
end program
