! Type-bound calls that reach a small procedure of this file, a large one, or an inherited one.
module animals
  implicit none
  type, abstract :: animal
    integer :: age = 1
  contains
    procedure(counted), deferred :: legs
    procedure :: name, grow, place
  end type
  abstract interface
    integer function counted(self)
      import
      class(animal), intent(in) :: self
    end function
  end interface
  type, extends(animal) :: bird
  contains
    procedure :: legs => two, name => bird_name
  end type
  type, extends(bird) :: chick
  contains
    procedure :: grow => hatch
  end type
  type, extends(animal) :: centipede
  contains
    procedure :: legs => many
  end type
  type pen
    class(animal), allocatable :: held
  end type
contains
  integer function two(self)
    class(bird), intent(in) :: self
    two = 2
  end function

  integer function many(self)
    class(centipede), intent(in) :: self
    integer :: i
    many = 0
    do i = 1, self%age
      many = many + 2*i
    end do
  end function

  character(6) function name(self)
    class(animal), intent(in) :: self
    name = 'animal'
  end function

  character(6) function bird_name(self)
    class(bird), intent(in) :: self
    bird_name = 'bird'
  end function

  elemental subroutine grow(self, years)
    class(animal), intent(inout) :: self
    integer, intent(in), optional :: years
    if (present(years)) self%age = self%age + years
  end subroutine

  elemental subroutine hatch(self, years)
    class(chick), intent(inout) :: self
    integer, intent(in), optional :: years
    self%age = 0
  end subroutine

  complex(8) function place(self)
    class(animal), intent(in) :: self
    place = cmplx(self%age, self%legs(), 8)
  end function
end module

program likely_bindings
  use animals
  implicit none
  type(pen) :: pens(3)
  class(bird), allocatable :: flock(:)
  integer :: i
  allocate (bird :: pens(1)%held)
  allocate (chick :: pens(2)%held)
  allocate (centipede :: pens(3)%held)
  do i = 1, 3
    call pens(i)%held%grow(i)
    call pens(i)%held%grow()
  end do
  if (any([(pens(i)%held%place(), i=1, 3)] /= [(2, 2), (0, 2), (4, 20)])) error stop 1
  if (any([(pens(i)%held%name(), i=1, 3)] /= ['bird  ', 'bird  ', 'animal'])) error stop 2
  allocate (chick :: flock(4))
  call flock%grow(5)
  if (any(flock%age /= 0) .or. flock(1)%legs() /= 2) error stop 3
  print '(a)', 'ok'
end program
