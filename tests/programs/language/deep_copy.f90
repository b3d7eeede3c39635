! Records own their allocatable components: assignment, constructors and results copy them.
module trees
  implicit none
  type :: leaf
    integer :: id = 7
    real, allocatable :: x(:)
    character(:), allocatable :: name
  end type
  type :: node
    type(leaf) :: pair(2)
    type(node), allocatable :: next
    integer, pointer :: shared => null()
  end type
contains
  function make(n) result(l)
    integer, intent(in) :: n
    type(leaf) :: l
    allocate (l%x(0:n - 1), source=real(n))
    l%name = repeat('x', n)
  end function
  subroutine reset(l)
    type(leaf), intent(out) :: l
  end subroutine
end module
program deep_copy
  use trees
  implicit none
  type(node) :: a, b
  type(leaf), allocatable :: list(:)
  integer, target :: t
  a%pair = [make(2), leaf(1, [1., 2., 3.], 'abc')]
  a%shared => t
  allocate (a%next)
  a%next%pair(1) = make(4)
  b = a
  a%pair(1)%x = 0
  a%next%pair(1)%name = 'changed'
  if (any(b%pair(1)%x /= 2) .or. lbound(b%pair(1)%x, 1) /= 0) error stop 1
  if (b%next%pair(1)%name /= 'xxxx' .or. allocated(b%next%pair(2)%x)) error stop 2
  if (.not. associated(b%shared, t)) error stop 3
  b = b%next
  if (allocated(b%next) .or. size(b%pair(1)%x) /= 4) error stop 4
  b = b
  if (size(b%pair(1)%x) /= 4) error stop 5
  list = a%pair
  list = [list, make(1)]
  list = list(3:1:-1)
  if (list(1)%name /= 'x' .or. list(2)%name /= 'abc' .or. list(2)%id /= 1) error stop 6
  call reset(list(2))
  if (list(2)%id /= 7 .or. allocated(list(2)%x)) error stop 7
  if (any(list%id /= 7)) error stop 8
  print '(a)', 'ok'
end program
