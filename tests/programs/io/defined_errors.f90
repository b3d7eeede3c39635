! expect: compile-error
module boxes
  implicit none
  type :: box
    integer, allocatable :: items(:)
  end type
  interface write(unformatted)
    module procedure short
  end interface
contains
  subroutine short(b, unit)
    class(box), intent(in) :: b
    integer, intent(in) :: unit
  end subroutine

  subroutine show(b, c)
    type(box), intent(in) :: b
    class(box), intent(in) :: c
    print *, b ! error: allocatable or pointer components
    print *, c ! error: without a procedure for defined I/O
    write (9) b ! error: subroutine of 4 arguments
  end subroutine
end module
