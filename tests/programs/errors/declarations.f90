! expect: compile-error
module declarations
  implicit none
  integer :: n = 4
  real :: sized(n) ! error: needs constant bounds
  real(n) :: kinded ! error: a kind must be a constant
  real(3) :: odd ! error: no real type of kind 3
  real :: shapeless(:) ! error: must be allocatable, a pointer or a dummy
  real, allocatable :: fixed(3) ! error: its bounds must be colons
  real, allocatable, pointer :: both ! error: cannot be both POINTER and ALLOCATABLE
  character(:) :: text ! error: has a deferred length
  character(*) :: line ! error: has an assumed length
  integer, parameter :: unset ! error: needs a value
  integer, parameter :: copy = n ! error: constant
  integer, parameter :: pair(2) = [1, 2, 3] ! error: 3
  real, pointer :: p = 0 ! error: follows =>
  integer :: twice ! note
  real :: twice ! error: 'twice' is already declared
  type :: node
    type(node) :: next ! error: contain itself
  end type
  type :: point
    real :: x
    real :: x ! error: already has a component 'x'
  end type
  class(point) :: loose ! error: is polymorphic, so it must be
contains
  subroutine untyped(a) ! error: the dummy argument 'a' has no type
    print *, a
  end subroutine
  subroutine locals(b)
    real, save :: b ! error: cannot be saved
    real, intent(in) :: c ! error: 'c' is not a dummy argument
    integer :: m
    real :: work(m) ! error: uses the local variable 'm'
  end subroutine
end module
