! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  integer :: a(10)
  a = 1
  !$acc data copy(a)
  a(3) = 5 ! note: host's copy was written here
  !$acc end data
  if (a(2) /= 1) error stop 1
  if (a(3) /= 5) stop ! report: stale-host-read
end program
