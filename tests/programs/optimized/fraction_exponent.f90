! flags: -O3 -march=native
! FRACTION and EXPONENT take apart every binade, the subnormal ones too, in vectors and as constants.
program fraction_exponent
  use ieee_arithmetic
  implicit none
  real(8), parameter :: least8 = tiny(1d0)*epsilon(1d0)
  real, parameter :: least4 = tiny(1.0)*epsilon(1.0)
  real(8) :: x8(-1071:1024), odd8(5)
  real :: x4(-146:128), odd4(5)
  integer :: e
  x8(-1071) = 5*least8
  do e = -1070, 1024
    x8(e) = 2*x8(e - 1)
  end do
  x4(-146) = 5*least4
  do e = -145, 128
    x4(e) = 2*x4(e - 1)
  end do
  if (any(exponent(x8) /= [(e, e=-1071, 1024)]) .or. any(exponent(-x8) /= exponent(x8))) error stop 1
  if (any(exponent(x4) /= [(e, e=-146, 128)]) .or. any(exponent(-x4) /= exponent(x4))) error stop 2
  if (any(fraction(x8) /= 0.625d0) .or. any(fraction(-x8) /= -0.625d0)) error stop 3
  if (any(fraction(x4) /= 0.625) .or. any(fraction(-x4) /= -0.625)) error stop 4
  odd8 = [0d0, -0d0, huge(1d0), ieee_value(1d0, ieee_negative_inf), ieee_value(1d0, ieee_quiet_nan)]
  odd4 = [0.0, -0.0, huge(1.0), ieee_value(1.0, ieee_negative_inf), ieee_value(1.0, ieee_quiet_nan)]
  if (any(exponent(odd8) /= [0, 0, 1024, huge(0), huge(0)]) .or. any(exponent(odd4) /= [0, 0, 128, huge(0), huge(0)])) error stop 5
  odd8 = fraction(odd8)
  odd4 = fraction(odd4)
  if (any(odd8(:3) /= [0d0, 0d0, 1 - epsilon(1d0)/2]) .or. .not. (ieee_is_negative(odd8(2)) .and. all(ieee_is_nan(odd8(4:))))) error stop 6
  if (any(odd4(:3) /= [0.0, 0.0, 1 - epsilon(1.0)/2]) .or. .not. (ieee_is_negative(odd4(2)) .and. all(ieee_is_nan(odd4(4:))))) error stop 7
  block
    integer, parameter :: exponents(*) = [exponent(least8), exponent(least4), exponent(0.0), exponent(-6d0)]
    real(8), parameter :: fractions(*) = [real(8) :: fraction(3*least8), fraction(-least4), fraction(0.0), fraction(-6d0)]
    if (any(exponents /= [-1073, -148, 0, 3]) .or. any(fractions /= [0.75d0, -0.5d0, 0d0, -0.75d0])) error stop 8
  end block
  print '(a)', 'ok'
end program
