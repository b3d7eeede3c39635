! What the one image of a coarray program has to remember.
module ferry_coarray
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_intptr_t
  implicit none
  private

  type :: cobounds
    integer(c_intptr_t) :: address
    integer(c_int64_t) :: bounds(30) = 1 ! the lower and the upper of each codimension in turn
  end type

  type(cobounds), allocatable :: known(:)
  integer(c_int64_t) :: current_team = -1

contains

  subroutine ferry_change_team(number) bind(c)
    integer(c_int64_t), value :: number
    current_team = number
  end subroutine

  integer(c_int64_t) function ferry_team_number() bind(c)
    ferry_team_number = current_team
  end function

  subroutine ferry_set_cobounds(address, codimension, lower, upper) bind(c)
    integer(c_intptr_t), value :: address
    integer(c_int64_t), value :: codimension, lower, upper
    integer :: i
    i = place_of(address)
    known(i)%bounds(2*codimension - 1:2*codimension) = [lower, upper]
  end subroutine

  integer(c_int64_t) function ferry_cobound(address, n) bind(c)
    integer(c_intptr_t), value :: address
    integer(c_int64_t), value :: n
    integer :: i
    i = place_of(address)
    ferry_cobound = known(i)%bounds(n)
  end function

  integer function place_of(address) result(i)
    integer(c_intptr_t), intent(in) :: address
    if (.not. allocated(known)) allocate (known(0))
    do i = 1, size(known)
      if (known(i)%address == address) return
    end do
    known = [known, cobounds(address)]
  end function
end module
