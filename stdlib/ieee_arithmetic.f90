! The intrinsic module of F2018 17.2, over the fenv.h of x86-64.
module ieee_arithmetic
  use ieee_exceptions
  implicit none
  private :: fegetround, fesetround, fegetmode, fesetmode, fe_roundings, flush_to_zero
  private :: same_class, other_class, same_round, other_round, classify, encode
  private :: class_4, class_8, class_10, class_16, value_4, value_8, value_10, value_16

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

  ! A negative class has the opposite number of its positive one.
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

  ! The compiler knows these numbers.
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

  interface ieee_class
    module procedure class_4, class_8, class_10, class_16
  end interface

  interface ieee_value
    module procedure value_4, value_8, value_10, value_16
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

  ! Classes are read from bits and written as bits, so that no flag is raised. The sign is bit number top,
  ! the exponent starts at bit number low, and there are so many fraction bits.
  pure type(ieee_class_type) function classify(bits, top, low, fraction_bits) result(class)
    integer(16), intent(in) :: bits
    integer, intent(in) :: top, low, fraction_bits
    integer(16) :: field
    logical :: whole
    field = ibits(bits, low, top - low)
    whole = ibits(bits, 0, fraction_bits) == 0
    if (field == 0) then
      class = merge(ieee_positive_zero, ieee_positive_subnormal, whole)
    else if (field /= maskr(top - low, 16)) then
      class = ieee_positive_normal
    else if (whole) then
      class = ieee_positive_inf
    else
      class = merge(ieee_quiet_nan, ieee_signaling_nan, btest(bits, fraction_bits - 1))
      return
    end if
    if (btest(bits, top)) class%number = -class%number
  end function

  pure integer(16) function encode(class, top, fraction_bits) result(bits)
    type(ieee_class_type), intent(in) :: class
    integer, intent(in) :: top, fraction_bits
    integer(16) :: infinity
    infinity = shiftl(maskr(top - fraction_bits, 16), fraction_bits)
    select case (abs(class%number))
    case (ieee_positive_subnormal%number)
      bits = ibset(0_16, fraction_bits - 1)
    case (ieee_positive_normal%number)
      bits = ibclr(infinity, top - 1)
    case (ieee_positive_inf%number)
      bits = infinity
    case (ieee_quiet_nan%number)
      bits = ibset(infinity, fraction_bits - 1)
    case (ieee_signaling_nan%number)
      bits = ibset(infinity, fraction_bits - 2)
    case default
      bits = 0
    end select
    if (class%number < 0) bits = ibset(bits, top)
  end function

  elemental type(ieee_class_type) function class_4(x)
    real(4), intent(in) :: x
    class_4 = classify(int(transfer(x, 0_4), 16), 31, 23, 23)
  end function

  elemental type(ieee_class_type) function class_8(x)
    real(8), intent(in) :: x
    class_8 = classify(int(transfer(x, 0_8), 16), 63, 52, 52)
  end function

  elemental type(ieee_class_type) function class_10(x)
    real(10), intent(in) :: x
    class_10 = classify(transfer(x, 0_16), 79, 64, 63)
  end function

  elemental type(ieee_class_type) function class_16(x)
    real(16), intent(in) :: x
    class_16 = classify(transfer(x, 0_16), 127, 112, 112)
  end function

  elemental real(4) function value_4(x, class)
    real(4), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    value_4 = transfer(encode(class, 31, 23), x)
  end function

  elemental real(8) function value_8(x, class)
    real(8), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    value_8 = transfer(encode(class, 63, 52), x)
  end function

  elemental real(10) function value_10(x, class)
    real(10), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    value_10 = transfer(encode(class, 79, 63), x)
  end function

  elemental real(16) function value_16(x, class)
    real(16), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    value_16 = transfer(encode(class, 127, 112), x)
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
