! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! stderr: the host reads a\(10\)
program main
  integer :: a(10), i
  a = 1
  !$acc parallel loop copyout(a) ! note: copied to the host here
  do i = 1, 9
    a(i) = 2
  end do
  print *, (a(i), i = 1, 10) ! report: stale-host-read
end program
