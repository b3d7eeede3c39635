! The right side is evaluated before the left is allocated.
program own_part
  implicit none
  type node
    type(node), allocatable :: next
  end type
  type(node) :: a, b
  a%next = a
  if (allocated(a%next%next)) error stop 1
  b%next = wrapped(b)
  if (allocated(b%next%next%next)) error stop 2
  b%next = b%next%next
  if (allocated(b%next%next)) error stop 3
  print '(a)', 'ok'
contains
  type(node) function wrapped(inner)
    type(node), intent(in) :: inner
    wrapped%next = inner
  end function
end program
