! flags: -fopenacc
! Each math function agrees with the host's to a few units in the last place, for large arguments too.
module functions
  implicit none
contains
  pure function doubles(x) result(y)
    real(8), intent(in) :: x
    real(8) :: y(22), u
    u = x/(1 + x)
    y = [sin(x), cos(x), tan(x), asin(u), acos(u), atan(x), atan2(x, 3d0), sinh(u), cosh(u), tanh(x), asinh(x), exp(-u), &
         log(x), log10(x), sqrt(x), x**0.3d0, hypot(x, 2d0), erf(u), erfc(u), gamma(1 + u), mod(x, 0.7d0), anint(x)]
  end function
  pure function singles(x) result(y)
    real, intent(in) :: x
    real :: y(22), u
    u = x/(1 + x)
    y = [sin(x), cos(x), tan(x), asin(u), acos(u), atan(x), atan2(x, 3.), sinh(u), cosh(u), tanh(x), asinh(x), exp(-u), &
         log(x), log10(x), sqrt(x), x**0.3, hypot(x, 2.), erf(u), erfc(u), gamma(1 + u), mod(x, 0.7), anint(x)]
  end function
end module

program math
  use functions
  implicit none
  integer, parameter :: n = 200
  real(8) :: x(n), wide(22, n)
  real :: narrow(22, n)
  integer :: i
  x = [(1.31d0**(i - 60), i = 1, n)]
  !$acc parallel loop
  do i = 1, n
    wide(:, i) = doubles(x(i))
    narrow(:, i) = singles(real(x(i)))
  end do
  do i = 1, n
    if (.not. all(abs(wide(:, i) - doubles(x(i))) <= 8*spacing(wide(:, i)))) error stop 1
    if (.not. all(abs(narrow(:, i) - singles(real(x(i)))) <= 8*spacing(narrow(:, i)))) error stop 2
  end do
  print *, 'ok'
end program
