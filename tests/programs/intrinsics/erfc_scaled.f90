! ERFC_SCALED in double precision stays within a few roundings of the quadruple one, which is computed another way.
program scaled_error_function
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: x
  integer :: i
  logical :: underflows
  do i = -2600, 2000
    x = i/100.0_8
    call check(x)
    if (i > 0) call check(1.4_8**i)
  end do
  call ieee_set_flag(ieee_underflow, .false.)
  if (erfc_scaled(x*1e200_8) <= 0) error stop 4
  call ieee_get_flag(ieee_underflow, underflows)
  if (underflows) error stop 5
  x = ieee_value(x, ieee_positive_inf)
  if (erfc_scaled(x) /= 0 .or. erfc_scaled(-x) /= x .or. erfc_scaled(max(-x, -27.0_8)) /= x) error stop 2
  if (.not. ieee_is_nan(erfc_scaled(ieee_value(x, ieee_quiet_nan))) .or. erfc_scaled(1/x) /= 1) error stop 3
  print *, 'ok'
contains
  subroutine check(x)
    real(8), intent(in) :: x
    if (.not. abs(erfc_scaled(x)/erfc_scaled(real(x, 16)) - 1) < 5*epsilon(x)) error stop 1
  end subroutine
end program
