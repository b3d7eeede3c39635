! Dynamic types survive allocation, assignment, sections and calls.
module shapes
  implicit none
  type, abstract :: shape
    integer :: id = 1
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    elemental real function measure(s)
      import
      class(shape), intent(in) :: s
    end function
  end interface
  type, extends(shape) :: square
    real :: side = 2
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: tiled
    real, allocatable :: gaps(:)
  contains
    procedure :: area => tiled_area
  end type
  type :: box
    class(*), allocatable :: item
  end type
contains
  elemental real function square_area(s)
    class(square), intent(in) :: s
    square_area = s%side**2
  end function
  elemental real function tiled_area(s)
    class(tiled), intent(in) :: s
    tiled_area = s%square%area() - sum(s%gaps)
  end function
  real function sides(s)
    type(square), intent(in) :: s(2)
    sides = s(1)%side + 10*s(2)%side
  end function
end module
program polymorphism
  use shapes
  implicit none
  class(shape), allocatable :: a, b
  class(square), allocatable :: many(:)
  type(box) :: boxes(3), copies(3)
  a = tiled(2, 3., [1., 2.])
  b = a
  a = square()
  if (a%area() /= 4 .or. b%area() /= 6) error stop 1
  if (same_type_as(a, b) .or. .not. extends_type_of(b, a)) error stop 2
  allocate (many(3), source=tiled(5, 2., [1.]))
  many%side = [1., 2., 3.]
  if (any(many%area() /= [0., 3., 8.])) error stop 3
  if (sides(many(2:3)) /= 32) error stop 4
  many = many(3:1:-2)
  if (any(many%area() /= [8., 0.])) error stop 5
  select type (many)
  type is (square)
    error stop 6
  class is (tiled)
    if (size(many(2)%gaps) /= 1) error stop 7
  end select
  boxes(1)%item = 42
  boxes(2)%item = 'words'
  call move_alloc(b, boxes(3)%item)
  copies = boxes
  deallocate (boxes(3)%item)
  select type (x => copies(2)%item)
  type is (character(*))
    if (x /= 'words' .or. len(x) /= 5) error stop 8
  class default
    error stop 9
  end select
  select type (x => copies(3)%item)
  class is (shape)
    if (x%area() /= 6) error stop 10
  class default
    error stop 11
  end select
  print '(a)', 'ok'
end program
