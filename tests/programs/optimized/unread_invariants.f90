! flags: -march=native
! What is only asked after, passed on, or named in a branch that no trip takes, is not read before the loop.
module unread
  implicit none
  type box
    real, allocatable :: a(:)
  end type
contains
  subroutine asked_after(n, a, x)
    integer :: n, i
    real :: a(n), u
    real, optional :: x
    logical :: has
    do i = 1, n
      has = present(x)
      u = 1
      if (has) u = x
      a(i) = a(i) + u
    end do
  end subroutine

  pure real function either(y, x, z)
    real, intent(in) :: y
    real, intent(in), optional :: x
    real, intent(in), allocatable :: z
    either = y
    if (present(x)) either = x
    if (allocated(z)) either = z
  end function

  subroutine passed_on(n, a, z, x)
    integer :: n, i
    real :: a(n), u
    real, allocatable :: z
    real, optional :: x
    do i = 1, n
      u = either(1.0, x, z)
      if (a(i) < 0) u = x + z
      a(i) = a(i) + u
    end do
  end subroutine

  subroutine size_behind_pointer(n, a, dz, p)
    integer :: n, i
    real :: a(n), dz(3)
    type(box), pointer :: p
    do i = 1, n
      if (a(i) < 0) a(i) = dz(size(p%a))
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine assumed_size(n, a, dz, far)
    integer :: n, far
    real :: a(n), dz(*)
    call any_rank(n, a, dz, far)
  end subroutine

  subroutine any_rank(n, a, dz, far)
    integer :: n, far, i
    real :: a(n), dz(..)
    select rank (dz)
    rank (*)
      do i = 1, n
        if (a(i) < 0) a(i) = dz(far)
        if (a(i) > 0) a(i) = a(i) + dz(1)
      end do
    end select
  end subroutine

  ! Programs pass what is not allocated, if they know that it will not be used.
  subroutine no_storage(n, a, dz, g)
    integer :: n, i
    real :: a(n), dz(3), g
    do i = 1, n
      if (a(i) < 0) a(i) = dz(2)*g
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine index_by_another_name(n, a, b)
    integer :: n, k
    real :: a(n), b(n)
    k = 1
    associate (i => k)
      do i = 1, n
        if (a(i) > 0) a(i) = b(k)
      end do
    end associate
  end subroutine
end module

program unread_invariants
  use unread
  implicit none
  integer, volatile :: n = 37, far = 2*10**9
  real :: a(37) = 0, b(37), dz(3) = 1
  real, allocatable :: z, none(:)
  type(box), pointer :: p => null()
  procedure(no_storage), pointer :: unseen
  integer :: i

  call asked_after(n, a)
  if (any(a /= 1)) error stop 1
  call passed_on(n, a, z)
  if (any(a /= 2)) error stop 2
  call size_behind_pointer(n, a, dz, p)
  if (any(a /= 3)) error stop 3
  call assumed_size(n, a, dz, far)
  if (any(a /= 4)) error stop 4
  if (n > 0) unseen => no_storage
  if (n < 0) unseen => null()
  call unseen(n, a, none, z)
  if (any(a /= 5)) error stop 5
  b = [(i, i = 1, 37)]
  call index_by_another_name(n, a, b)
  if (any(a /= b)) error stop 6
  print *, 'ok'
end program
