! The intrinsic module of F2018 17.2, over the fenv.h of x86-64.
module ieee_arithmetic
  use ieee_exceptions
  implicit none
  private :: fegetround, fesetround, fegetmode, fesetmode, fe_roundings, flush_to_zero
  private :: same_class, other_class, same_round, other_round

  intrinsic :: ieee_class, ieee_value
  intrinsic :: ieee_is_nan, ieee_is_finite, ieee_is_normal, ieee_is_negative, ieee_signbit, ieee_unordered
  intrinsic :: ieee_copy_sign, ieee_logb, ieee_scalb, ieee_rem, ieee_fma, ieee_rint, ieee_int, ieee_real
  intrinsic :: ieee_next_after, ieee_next_up, ieee_next_down
  intrinsic :: ieee_max_num, ieee_min_num, ieee_max_num_mag, ieee_min_num_mag
  intrinsic :: ieee_quiet_eq, ieee_quiet_ne, ieee_quiet_lt, ieee_quiet_le, ieee_quiet_gt, ieee_quiet_ge
  intrinsic :: ieee_signaling_eq, ieee_signaling_ne, ieee_signaling_lt, ieee_signaling_le
  intrinsic :: ieee_signaling_gt, ieee_signaling_ge, ieee_selected_real_kind
  intrinsic :: ieee_support_datatype, ieee_support_denormal, ieee_support_subnormal, ieee_support_divide
  intrinsic :: ieee_support_inf, ieee_support_io, ieee_support_nan, ieee_support_sqrt, ieee_support_standard
  intrinsic :: ieee_support_rounding, ieee_support_underflow_control

  ! The compiler knows the numbers of classes and roundings.
  type :: ieee_class_type
    integer, private :: number
  end type

  type(ieee_class_type), parameter :: ieee_other_value = ieee_class_type(0), &
    ieee_positive_zero = ieee_class_type(1), ieee_negative_zero = ieee_class_type(-1), &
    ieee_positive_subnormal = ieee_class_type(2), ieee_negative_subnormal = ieee_class_type(-2), &
    ieee_positive_denormal = ieee_class_type(2), ieee_negative_denormal = ieee_class_type(-2), &
    ieee_positive_normal = ieee_class_type(3), ieee_negative_normal = ieee_class_type(-3), &
    ieee_positive_inf = ieee_class_type(4), ieee_negative_inf = ieee_class_type(-4), &
    ieee_quiet_nan = ieee_class_type(5), ieee_signaling_nan = ieee_class_type(6)

  type :: ieee_round_type
    integer, private :: number
  end type

  type(ieee_round_type), parameter :: ieee_other = ieee_round_type(0), ieee_down = ieee_round_type(1), &
    ieee_nearest = ieee_round_type(2), ieee_to_zero = ieee_round_type(3), ieee_up = ieee_round_type(4), &
    ieee_away = ieee_round_type(5)

  integer, parameter :: fe_roundings(4) = [1024, 0, 3072, 2048]
  integer, parameter :: flush_to_zero = 15 ! a bit of MXCSR, which is the second word of a femode_t

  interface operator(==)
    module procedure same_class, same_round
  end interface

  interface operator(/=)
    module procedure other_class, other_round
  end interface

  interface
    integer function fegetround() bind(c)
    end function
    subroutine fesetround(mode) bind(c)
      integer, value :: mode
    end subroutine
    pure subroutine fegetmode(femode) bind(c)
      integer, intent(out) :: femode(2)
    end subroutine
    pure subroutine fesetmode(femode) bind(c)
      integer, intent(in) :: femode(2)
    end subroutine
  end interface

contains

  elemental logical function same_class(a, b)
    type(ieee_class_type), intent(in) :: a, b
    same_class = a%number == b%number
  end function

  elemental logical function other_class(a, b)
    type(ieee_class_type), intent(in) :: a, b
    other_class = a%number /= b%number
  end function

  elemental logical function same_round(a, b)
    type(ieee_round_type), intent(in) :: a, b
    same_round = a%number == b%number
  end function

  elemental logical function other_round(a, b)
    type(ieee_round_type), intent(in) :: a, b
    other_round = a%number /= b%number
  end function

  ! There are only binary kinds, so another radix has no mode.
  subroutine ieee_get_rounding_mode(round_value, radix)
    type(ieee_round_type), intent(out) :: round_value
    integer, intent(in), optional :: radix
    round_value%number = findloc(fe_roundings, fegetround(), dim=1)
    if (present(radix)) then
      if (radix /= 2) round_value = ieee_other
    end if
  end subroutine

  subroutine ieee_set_rounding_mode(round_value, radix)
    type(ieee_round_type), intent(in) :: round_value
    integer, intent(in), optional :: radix
    if (present(radix)) then
      if (radix /= 2) return
    end if
    if (.not. ieee_support_rounding(round_value)) error stop 'ieee_set_rounding_mode: the processor lacks this mode'
    call fesetround(fe_roundings(round_value%number))
  end subroutine

  subroutine ieee_get_underflow_mode(gradual)
    logical, intent(out) :: gradual
    integer :: femode(2)
    call fegetmode(femode)
    gradual = .not. btest(femode(2), flush_to_zero)
  end subroutine

  subroutine ieee_set_underflow_mode(gradual)
    logical, intent(in) :: gradual
    integer :: femode(2)
    call fegetmode(femode)
    call mvbits(merge(0, 1, gradual), 0, 1, femode(2), flush_to_zero)
    call fesetmode(femode)
  end subroutine
end module
