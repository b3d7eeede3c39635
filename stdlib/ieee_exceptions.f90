! The intrinsic module of F2018 17.2, over the fenv.h of x86-64.
module ieee_exceptions
  implicit none
  private :: fetestexcept, fesetexcept, feclearexcept, fegetexcept, feenableexcept, fedisableexcept
  private :: fegetenv, fesetenv, fegetmode, fesetmode
  intrinsic :: ieee_support_flag, ieee_support_halting

  type :: ieee_flag_type
    integer, private :: bit
  end type

  type :: ieee_status_type
    integer, private :: fenv(8)
  end type

  type :: ieee_modes_type
    integer, private :: femode(2)
  end type

  type(ieee_flag_type), parameter :: &
    ieee_invalid = ieee_flag_type(1), ieee_divide_by_zero = ieee_flag_type(4), ieee_overflow = ieee_flag_type(8), &
    ieee_underflow = ieee_flag_type(16), ieee_inexact = ieee_flag_type(32)
  type(ieee_flag_type), parameter :: ieee_usual(3) = [ieee_overflow, ieee_divide_by_zero, ieee_invalid]
  type(ieee_flag_type), parameter :: ieee_all(5) = [ieee_usual, ieee_underflow, ieee_inexact]

  ! What changes the state is declared a subroutine, since a pure function's call could be dropped.
  interface
    pure integer function fetestexcept(flags) bind(c)
      integer, value :: flags
    end function
    pure subroutine fesetexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
    pure subroutine feclearexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
    pure integer function fegetexcept() bind(c)
    end function
    pure subroutine feenableexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
    pure subroutine fedisableexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
    pure subroutine fegetenv(fenv) bind(c)
      integer, intent(out) :: fenv(8)
    end subroutine
    pure subroutine fesetenv(fenv) bind(c)
      integer, intent(in) :: fenv(8)
    end subroutine
    pure subroutine fegetmode(femode) bind(c)
      integer, intent(out) :: femode(2)
    end subroutine
    pure subroutine fesetmode(femode) bind(c)
      integer, intent(in) :: femode(2)
    end subroutine
  end interface

contains

  elemental subroutine ieee_get_flag(flag, flag_value)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(out) :: flag_value
    flag_value = fetestexcept(flag%bit) /= 0
  end subroutine

  elemental subroutine ieee_set_flag(flag, flag_value)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(in) :: flag_value
    if (flag_value) then
      call fesetexcept(flag%bit)
    else
      call feclearexcept(flag%bit)
    end if
  end subroutine

  elemental subroutine ieee_get_halting_mode(flag, halting)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(out) :: halting
    halting = iand(fegetexcept(), flag%bit) /= 0
  end subroutine

  elemental subroutine ieee_set_halting_mode(flag, halting)
    type(ieee_flag_type), intent(in) :: flag
    logical, intent(in) :: halting
    if (halting) then
      call feenableexcept(flag%bit)
    else
      call fedisableexcept(flag%bit)
    end if
  end subroutine

  pure subroutine ieee_get_status(status_value)
    type(ieee_status_type), intent(out) :: status_value
    call fegetenv(status_value%fenv)
  end subroutine

  pure subroutine ieee_set_status(status_value)
    type(ieee_status_type), intent(in) :: status_value
    call fesetenv(status_value%fenv)
  end subroutine

  pure subroutine ieee_get_modes(modes)
    type(ieee_modes_type), intent(out) :: modes
    call fegetmode(modes%femode)
  end subroutine

  pure subroutine ieee_set_modes(modes)
    type(ieee_modes_type), intent(in) :: modes
    call fesetmode(modes%femode)
  end subroutine
end module
