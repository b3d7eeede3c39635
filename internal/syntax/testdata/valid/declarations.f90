module shapes
  use, intrinsic :: iso_c_binding, only: wp => c_double, operator(.eq.)
  implicit none (type, external)
  private
  public :: shape, operator(.near.), assignment(=), write(formatted)
  enum, bind(c)
    enumerator :: red = 1, green
  end enum
  type, abstract, extends(base) :: shape(k)
    integer, kind :: k = 4
    private
    character(len=:, kind=1), allocatable :: name
    real(kind=wp), dimension(0:2, 3) :: box = 0.5d-3
    procedure(real), pointer, nopass :: f => null()
  contains
    procedure(measure), deferred, pass(s) :: area
    procedure :: a => b, c
    generic, public :: operator(/) => a, c
    final :: destroy
  end type shape
  interface operator(.near.)
    module procedure near
    pure logical(1) function far(a, b) result(r) bind(c, name='Far')
      import :: wp
      type(*), intent(in out) :: a(..)
      class(*), value :: b[*]
    end function
  end interface operator(.near.)
  save :: /block/, x
end module
submodule (shapes:inner) details
contains
  module procedure near
  end procedure near
  module subroutine done
  end
end submodule
