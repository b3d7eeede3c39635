! Integrates 4/(1 + x**2) from 0 to 1 with an OpenMP target reduction.
!
!   ferry -O2 -fopenmp pi.f90 -o pi && ./pi
!
! flags: -fopenmp
module integrand
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
contains
  pure real(dp) function f(x)
    ! A procedure that device code calls is compiled for the device too.
    !$omp declare target
    real(dp), intent(in) :: x
    f = 4/(1 + x**2)
  end function f
end module integrand

program pi
  use integrand, only: dp, f
  implicit none
  integer, parameter :: n = 10000000
  real(dp), parameter :: width = 1.0_dp/n
  real(dp) :: total
  integer :: i

  ! Each thread sums its share into a private total. The reduction adds those up,
  ! and on a combined construct it also brings the result back from the device.
  total = 0
  !$omp target teams distribute parallel do reduction(+:total)
  do i = 1, n
    total = total + f((i - 0.5_dp)*width)
  end do

  print '(a,f12.10)', 'pi is about ', total*width
  if (abs(total*width - acos(-1.0_dp)) > 1e-9_dp) error stop 'wrong sum'
  print '(a)', 'ok'
end program pi
