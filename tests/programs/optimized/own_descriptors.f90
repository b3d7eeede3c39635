! flags: -march=native
! An allocatable hands its own descriptor to an assumed-shape dummy, whose bounds are still its own.
module receivers
  implicit none
  type :: grid
    integer, allocatable :: cells(:, :)
  end type
  integer, pointer :: moving(:)
  integer, target :: other(2) = 0
  integer, allocatable :: front(:), back(:)
contains
  integer function corner(a)
    integer, intent(in), optional :: a(:, :)
    corner = -1
    if (.not. present(a)) return
    if (any(lbound(a) /= 1)) error stop 1
    corner = a(1, 1) + from_zero(a) + any_rank(a)
  end function

  integer function from_zero(a)
    integer, intent(in), contiguous :: a(0:, 0:)
    from_zero = a(0, 0) + ubound(a, 2)
  end function

  integer function any_rank(a)
    integer, intent(in) :: a(..)
    any_rank = lbound(a, 1)
  end function

  integer function after_moving(a)
    integer, intent(in) :: a(:)
    moving => other
    after_moving = total(a)
  end function

  integer function after_swapping(a)
    integer, intent(in) :: a(:)
    call move_alloc(front, back)
    after_swapping = total(a)
  end function

  integer function after_taking(a, owner)
    integer, intent(in) :: a(:)
    integer, allocatable, intent(inout) :: owner(:)
    call move_alloc(owner, front)
    after_taking = total(a)
  end function

  subroutine choose(a, wanted, otherwise)
    integer, intent(inout) :: a(:)
    logical, intent(in) :: wanted(:)
    integer, intent(in), optional :: otherwise
    a = merge(a, otherwise, wanted)
  end subroutine

  integer function total(a)
    integer, intent(in) :: a(:)
    total = sum(a)
  end function

  ! RESHAPE copies its source only if that has gaps.
  subroutine flatten(a, v)
    integer, intent(inout) :: a(:, :)
    integer, intent(out) :: v(:)
    v = reshape(a, shape(v))
    a = reshape(a, shape(a), order=[2, 1])
  end subroutine
end module

program own_descriptors
  use receivers
  implicit none
  type(grid) :: g
  integer, allocatable :: a(:, :)
  integer :: i, v(4)

  if (corner(g%cells) /= -1) error stop 2
  allocate (g%cells(-3:0, 5:7), source=10)
  if (corner(g%cells) /= 23) error stop 3
  call move_alloc(g%cells, a)
  if (corner(a) /= 23 .or. any(lbound(a) /= [-3, 5])) error stop 4
  a = reshape([(i, i=1, 8)], [4, 2])
  if (corner(a) /= 4) error stop 5
  allocate (moving(3), source=2)
  if (after_moving(moving) /= 6) error stop 6

  call flatten(a(::2, :), v)
  if (any(v /= [1, 3, 5, 7]) .or. any(a(1, :) /= [1, 3])) error stop 7
  a = reshape([1, 2, 3, 4], [2, 2])
  call flatten(a, v)
  if (any(v /= [1, 2, 3, 4]) .or. any(a(:, 1) /= [1, 3]) .or. any(a(:, 2) /= [2, 4])) error stop 8
  call choose(v, v > 2, 0)
  if (any(v /= [0, 0, 3, 4])) error stop 9

  front = v
  if (after_swapping(front) /= 7) error stop 10
  block
    integer, allocatable :: mine(:)
    mine = v
    if (after_taking(mine, mine) /= 7) error stop 11
  end block
  print '(a)', 'ok'
end program
