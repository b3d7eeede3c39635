! expect: pass
program ieee
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: ieee_features, only: ieee_datatype
  implicit none
  type(ieee_class_type), parameter :: classes(10) = [ieee_signaling_nan, ieee_quiet_nan, ieee_negative_inf, &
    ieee_negative_normal, ieee_negative_denormal, ieee_negative_zero, ieee_positive_zero, ieee_positive_subnormal, &
    ieee_positive_normal, ieee_positive_inf]
  real(ieee_selected_real_kind(10)), volatile :: x(10), one = 1, three = 3, up, down
  type(ieee_round_type) :: mode
  type(ieee_status_type) :: status
  logical :: flags(3), flag

  x = ieee_value(one, classes)
  if (any(ieee_class(x(2:)) /= classes(2:))) error stop 1
  if (any(ieee_class(ieee_value(1.0, classes)) /= classes)) error stop 2
  if (any(ieee_class(ieee_value(1.0_10, classes(2:))) /= classes(2:))) error stop 3
  if (any(ieee_class(ieee_value(1.0_16, classes)) /= classes)) error stop 4
  if (pattern(ieee_is_nan(x)) /= 'TTFFFFFFFF' .or. pattern(ieee_is_finite(x)) /= 'FFFTTTTTTF') error stop 5
  if (pattern(ieee_is_normal(x)) /= 'FFFTFTTFTF' .or. pattern(ieee_is_negative(x)) /= 'FFTTTTFFFF') error stop 6
  if (.not. ieee_signbit(x(6)) .or. .not. ieee_unordered(one, x(2)) .or. ieee_quiet_lt(one, x(2))) error stop 7
  if (ieee_copy_sign(three, x(6)) /= -3 .or. ieee_logb(three) /= 1 .or. ieee_scalb(three, 2) /= 12) error stop 8
  if (ieee_rem(5 * one, three) /= -1 .or. ieee_rint(2.5d0 * one) /= 2 .or. ieee_fma(three, three, one) /= 10) error stop 9
  if (ieee_next_after(one, three) /= 1 + epsilon(one) .or. ieee_max_num(x(2), one) /= 1) error stop 10
  if (ieee_min_num_mag(-three, one) /= 1 .or. .not. ieee_support_nan(one)) error stop 11

  call ieee_get_status(status)
  call ieee_set_flag(ieee_all, .false.)
  up = one / x(7)
  call ieee_get_flag(ieee_usual, flags)
  if (any(flags .neqv. [.false., .true., .false.])) error stop 12
  call ieee_set_flag(ieee_overflow, .true.)
  call ieee_get_flag(ieee_overflow, flag)
  if (.not. flag) error stop 13
  if (ieee_signaling_eq(one, x(2)) .or. .not. ieee_signaling_ne(one, x(2))) error stop 18
  call ieee_get_flag(ieee_invalid, flag)
  if (.not. flag) error stop 19
  call ieee_get_halting_mode(ieee_invalid, flag)
  if (flag) error stop 14

  if (.not. ieee_support_rounding(ieee_up, one)) error stop 15
  call ieee_set_rounding_mode(ieee_up)
  up = one / three
  call ieee_set_rounding_mode(ieee_down)
  down = one / three
  call ieee_get_rounding_mode(mode)
  if (up <= down .or. mode /= ieee_down) error stop 16
  call ieee_set_underflow_mode(.false.)
  down = tiny(one) / three
  call ieee_get_underflow_mode(flag)
  call ieee_set_status(status)
  call ieee_get_rounding_mode(mode)
  if (flag .or. down /= 0 .or. .not. mode == ieee_nearest) error stop 17
  call ieee_set_flag(ieee_all, .false.)
  print '(a)', 'ok'
contains
  character(10) function pattern(truths)
    logical, intent(in) :: truths(10)
    write (pattern, '(10l1)') truths
  end function
end program
