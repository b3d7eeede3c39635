! A time loop with no data region, so that each kernel copies its arrays in and out. The profile shows the cost:
!
!   ferry -O2 -fopenacc wasted_copies.f90 -o wasted_copies
!   FERRY_DEVICE=sim FERRY_PROFILE=trace.json ./wasted_copies
!
! flags: -fopenacc
program wasted_copies
  implicit none
  integer, parameter :: n = 1000000
  real, allocatable :: x(:), v(:)
  integer :: i, step

  allocate (x(n), source=0.0)
  allocate (v(n), source=0.5)
  do step = 1, 100
    !$acc parallel loop
    do i = 1, n
      x(i) = x(i) + v(i)
    end do
  end do
  print '(a,f4.1)', 'The particles have reached ', x(n)
end program
