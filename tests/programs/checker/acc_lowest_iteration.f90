! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! env: OMP_NUM_THREADS=4
! stderr: reads a\(999999\)
! A later thread meets its fault long before the first thread meets its own.
program main
  integer, parameter :: n = 4000000
  integer, allocatable :: a(:), b(:)
  integer :: i
  allocate (a(n), b(n), source=0)
  !$acc data copyin(a) copyout(b)
  a(999999) = 1
  a(1000001::1000000) = 1
  !$acc parallel loop
  do i = 1, n
    b(i) = a(i) ! report: stale-device-read
  end do
  !$acc end data
end program
