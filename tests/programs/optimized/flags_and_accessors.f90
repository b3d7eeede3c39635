! flags: -O3 -march=native
! Flags that a branch sets, a search through its own result, and accessors that replace what they index.
module stores
  implicit none
  type store
    real(8), allocatable :: v(:)
  contains
    procedure :: put
  end type
contains
  subroutine put(self, i, x)
    class(store), intent(inout) :: self
    integer, intent(in) :: i
    real(8), intent(in) :: x
    if (i > size(self%v)) self%v = [self%v, self%v]
    self%v(i) = self%v(i - 1) + x
  end subroutine
end module

program flags_and_accessors
  use stores
  implicit none
  integer :: a(100), b(100), i, k, n, rounds
  type(store) :: s
  n = 100 + command_argument_count()
  a = [(mod(37*i, 101), i = 1, n)]
  b = 97
  rounds = 0
  do while (lower())
    rounds = rounds + 1
  end do
  if (rounds /= 3 .or. maxval(a) /= 97) error stop 1
  k = 1
  do i = 2, n
    if (a(i) < a(k)) k = i
  end do
  if (k /= 71) error stop 2
  s%v = [1d0, 0d0]
  do i = 2, n
    call s%put(i, 2d0)
  end do
  if (any(s%v(:n) /= [(2*i - 1, i = 1, n)])) error stop 3
  if (bits_kept(a, n) /= n) error stop 5
  print '(a)', 'ok'
contains
  ! Old programs keep other bits than a truth value in a logical.
  integer function bits_kept(x, m)
    integer :: m, x(m), i
    logical :: flag
    flag = transfer(m, flag)
    do i = 1, m
      if (x(i) < 0) then
        x(i) = 0
        flag = .true.
      end if
    end do
    bits_kept = transfer(flag, 1)
  end function

  logical function lower()
    logical :: changed, settled
    integer :: i
    changed = .false.
    settled = .true.
    do i = 1, n
      if (a(i) > b(i)) then
        changed = .true.
        a(i) = a(i) - 1
        settled = .false.
      end if
    end do
    if (changed .eqv. settled) error stop 4
    lower = changed
  end function
end program
