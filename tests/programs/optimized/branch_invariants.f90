! flags: -fopenacc -march=native
! What a branch reads may be absent, undefined or out of range, so long as the branch is not taken. Some programs even take it.
module branches
  implicit none
  type settings
    real(8) :: gain
    logical :: on
  end type
contains
  subroutine scaled(n, m, a, b, dz, set, extra)
    integer, intent(in) :: n, m
    real(8), intent(in) :: b(n, m), dz(m)
    real(8), intent(out) :: a(n, m)
    type(settings), intent(in) :: set
    real(8), intent(in), optional :: extra(:)
    integer :: i, k
    !$acc parallel loop collapse(2) copyin(set)
    do k = 1, m
      do i = 1, n
        a(i, k) = 0
        if (b(i, k) > 0) then
          a(i, k) = set%gain*dz(k)
          if (k > 1) a(i, k) = a(i, k) + dz(k - 1)
        else if (b(i, k) < -5) then
          a(i, k) = extra(k)
        end if
      end do
    end do
  end subroutine

  ! The caller's dz is longer than it is declared here.
  subroutine past_the_end(n, m, a, dz)
    integer, intent(in) :: n, m
    real(8) :: a(n, m), dz(m)
    integer :: i, k
    do k = 1, m
      do i = 1, n
        if (a(i, k) > 0) a(i, k) = dz(k + 1)
      end do
    end do
  end subroutine

  ! The caller's table has no storage when it is switched off, and level never gets a value.
  subroutine switched_off(n, far, a, table, set)
    integer, intent(in) :: n, far
    real(8) :: a(n), table(far)
    type(settings), intent(in) :: set
    integer :: i, level
    logical :: unset
    do i = 1, n
      if (set%on .and. a(i) > 0) a(i) = table(far)
      if (a(i) > 1000) then
        if (unset) a(i) = table(level)
      end if
      a(i) = a(i) + 1
    end do
  end subroutine
end module

program branch_invariants
  use branches
  implicit none
  integer, parameter :: n = 37, m = 4
  real(8) :: a(n, m), b(n, m), dz(m + 1) = [1, 2, 4, 8, 16], want(n, m), one(1)
  integer :: i, k
  integer, volatile :: far = 10**9

  b = reshape([(mod(i, 3) - 1, i = 1, n*m)], shape(b))
  want = merge(spread(3*dz(:m) + [0d0, dz(:m - 1)], 1, n), 0d0, b > 0)
  call scaled(n, m, a, b, dz, settings(3, .false.))
  if (any(a /= want)) error stop 1
  b(5, :) = -9
  want(5, :) = dz(2:)
  call scaled(n, m, a, b, dz, settings(3, .false.), dz(2:))
  if (any(a /= want)) error stop 2

  a = b
  call past_the_end(n, m, a, dz)
  do k = 1, m
    if (any(a(:, k) /= merge(dz(k + 1), b(:, k), b(:, k) > 0))) error stop 3
  end do

  a = b
  call switched_off(n*m, far, a, one, settings(3, .false.))
  if (any(a /= b + 1)) error stop 4
  print *, 'ok'
end program
