! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  integer :: total, i
  total = 0
  !$acc parallel loop reduction(+: total) async
  do i = 1, 100
    total = total + i
  end do
  print *, total ! report: pending-access
end program
