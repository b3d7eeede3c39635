! expect: compile-error
module shapes
  implicit none
  type, abstract :: shape
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    real function measure(self)
      import :: shape
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: blob ! error: must override the deferred binding 'area'
  end type
  type, extends(shape) :: square
  contains
    procedure :: area => square_area ! error: its result must be real\(4\), not real\(8\)
  end type
  type :: plain
  contains
    procedure :: show ! error: must be a scalar class\(plain\)
    final :: finish ! error: the final subroutine 'finish'
  end type
contains
  real(8) function square_area(self)
    class(square), intent(in) :: self
    square_area = 1
  end function
  subroutine show(self)
    type(plain) :: self
  end subroutine
  subroutine finish(self)
    class(plain) :: self
  end subroutine
  subroutine mistakes(s, t)
    class(shape) :: s, t
    class(shape), allocatable :: u
    type(shape) :: concrete ! error: abstract type
    s = t ! error: must be allocatable to be assigned
    allocate(u) ! error: needs a type
    print *, s%aera() ! error: did you mean 'area'
    print *, s%area ! error: add its argument list
    print *, s ! error: polymorphic
    select type (s)
    type is (plain) ! error: does not extend
    end select
  end subroutine
end module
