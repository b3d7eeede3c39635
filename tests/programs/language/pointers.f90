! Pointers keep bounds and byte strides, whatever they are aimed at.
program pointers
  implicit none
  type :: point
    integer(1) :: tag
    real(8) :: x(2)
  end type
  type(point), target :: ps(4)
  integer, target, save :: flat(12)
  integer, pointer :: grid(:, :), p(:), preset(:) => flat(2:12:5)
  real(8), pointer :: xs(:)
  complex, target :: z(2)
  real, pointer :: im(:)
  integer :: i
  flat = [(i, i=1, 12)]
  if (any(preset /= [2, 7, 12])) error stop 1
  grid(0:2, -1:2) => flat
  if (grid(1, 1) /= 8 .or. any(lbound(grid) /= [0, -1])) error stop 2
  grid(1:2, 1:3) => flat(2::2)
  if (grid(1, 3) /= 10) error stop 3
  p(5:) => flat(12:1:-3)
  if (any(p /= [12, 9, 6, 3]) .or. ubound(p, 1) /= 8) error stop 4
  p => p(6:7)
  if (.not. associated(p, flat(9:6:-3)) .or. associated(p, flat(9:10))) error stop 5
  xs => ps%x(2)
  xs = [1, 2, 3, 4]
  if (ps(3)%x(2) /= 3) error stop 6
  z = (1, 2)
  im => z%im
  im(2) = 5
  if (z(2) /= (1, 5)) error stop 7
  middle() = 0
  if (flat(6) /= 0) error stop 8
  print '(a)', 'ok'
contains
  function middle()
    integer, pointer :: middle
    middle => flat(6)
  end function
end program
