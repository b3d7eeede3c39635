! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  real :: a(10)
  integer :: i
  !$acc parallel loop no_create(a)
  do i = 1, 10
    a(i) = 0 ! report: unmapped-access
  end do
end program
