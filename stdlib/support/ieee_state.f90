! What happens around a procedure that reads or sets the IEEE flags and modes (F2018 17.3, 17.4).
module ferry_ieee_state
  implicit none
  private

  integer, parameter :: fe_all_except = 61

  interface
    subroutine fegetenv(fenv) bind(c)
      integer, intent(out) :: fenv(*)
    end subroutine
    subroutine fesetenv(fenv) bind(c)
      integer, intent(in) :: fenv(*)
    end subroutine
    integer function fetestexcept(flags) bind(c)
      integer, value :: flags
    end function
    subroutine feclearexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
    subroutine fesetexcept(flags) bind(c)
      integer, value :: flags
    end subroutine
  end interface

contains

  subroutine ferry_ieee_enter(saved) bind(c)
    integer, intent(out) :: saved(*)
    call fegetenv(saved)
    call feclearexcept(fe_all_except)
  end subroutine

  subroutine ferry_ieee_leave(saved) bind(c)
    integer, intent(in) :: saved(*)
    integer :: raised
    raised = fetestexcept(fe_all_except)
    call fesetenv(saved)
    call fesetexcept(raised)
  end subroutine
end module
