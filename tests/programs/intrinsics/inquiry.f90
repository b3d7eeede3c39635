! expect: pass
! Inquiries that only run time can answer.
program inquiry
  implicit none
  type :: base
    integer :: i = 0
  end type
  type, extends(base) :: child
    real(8) :: x = 0
  end type
  integer, target :: a(6) = 0, grid(2, 0:2) = 0
  integer, pointer :: p(:) => null()
  integer, allocatable :: b(:, :), moved(:, :)
  character(:), allocatable :: text
  class(base), allocatable :: object
  class(*), allocatable :: anything
  integer :: status

  if (allocated(b) .or. allocated(scalar=text) .or. associated(p)) error stop 1
  allocate (b(-1:2, 5:4))
  if (any(lbound(b) /= [-1, 1]) .or. any(ubound(b) /= [2, 0]) .or. any(shape(b) /= [4, 0]) .or. size(b) /= 0) error stop 2
  call move_alloc(b, moved, stat=status)
  if (allocated(b) .or. lbound(moved, 1) /= -1 .or. status /= 0) error stop 3
  text = 'hello'
  if (len(text) /= 5 .or. storage_size(text) /= 40 .or. sizeof(text) /= 5) error stop 4

  p => a(1:5:2)
  if (.not. associated(p, a(1:5:2)) .or. associated(p, a(1:3)) .or. associated(p, a) .or. is_contiguous(p)) error stop 5
  p => a(2:)
  if (.not. is_contiguous(p) .or. loc(p) - loc(a) /= 4 .or. sizeof(p) /= 20) error stop 6
  p => null(p)
  if (associated(p)) error stop 7

  if (.not. same_type_as(object, base()) .or. same_type_as(anything, object) .or. storage_size(object) /= 32) error stop 8
  allocate (child :: object)
  if (same_type_as(object, base()) .or. .not. same_type_as(object, child()) .or. storage_size(object) /= 128) error stop 9
  if (.not. extends_type_of(object, base()) .or. extends_type_of(base(), object)) error stop 10
  if (.not. extends_type_of(object, anything) .or. extends_type_of(anything, object)) error stop 11

  call shaped(grid)
  call sized(grid)
  call any_rank(grid)
  call passed_on()
  call passed_on(.true., 4, 9)
  print '(a)', 'ok'
contains
  subroutine shaped(x)
    integer, intent(in) :: x(5:, :)
    if (any(lbound(x) /= [5, 1]) .or. any(ubound(x) /= [6, 3]) .or. size(x, 2) /= 3) error stop 12
  end subroutine

  subroutine sized(x)
    integer, intent(in) :: x(2, 0:*)
    if (any(lbound(x) /= [1, 0]) .or. ubound(x, 1) /= 2 .or. size(x, 1) /= 2) error stop 13
  end subroutine

  subroutine any_rank(x)
    integer, intent(in) :: x(..)
    if (rank(x) /= 2 .or. size(x) /= 6 .or. size(x, 2) /= 3 .or. any(shape(x) /= [2, 3]) .or. any(lbound(x) /= 1)) error stop 14
  end subroutine

  subroutine passed_on(back, bits, third)
    logical, intent(in), optional :: back
    integer, intent(in), optional :: bits, third
    if (index('abab', 'a', back) /= merge(3, 1, present(back))) error stop 15
    if (ishftc(9, 1, bits) /= merge(3, 18, present(bits))) error stop 16
    if (max(1, 2, third) /= merge(9, 2, present(third))) error stop 17
    if (cmplx(1, third) /= cmplx(1, merge(9, 0, present(third)))) error stop 18
  end subroutine
end program
