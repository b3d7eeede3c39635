! Quiet comparisons of wide reals raise no flag.
program quiet_comparison
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(16), volatile :: nan, x, zero
  logical :: raised

  nan = ieee_value(nan, ieee_quiet_nan)
  x = 2
  zero = 0
  call ieee_set_flag(ieee_invalid, .false.)
  if (ieee_quiet_le(nan, x) .or. ieee_quiet_gt(x, nan) .or. .not. ieee_quiet_ne(nan, nan)) error stop 1
  if (.not. (ieee_quiet_lt(-2*x, -x) .and. ieee_quiet_eq(-zero, zero) .and. ieee_quiet_ge(x, -x))) error stop 2
  call ieee_get_flag(ieee_invalid, raised)
  if (raised) error stop 3
  print *, 'ok'
end program
