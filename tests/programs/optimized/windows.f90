! flags: -march=native
! Sections whose ends move together, and chains of branches that all set one element.
program windows
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 43
  real(8) :: b(-3:3*n), a(n, 5), x(3)
  integer :: i, k, calls

  b = [(mod(i*i, 11) - 4, i = -3, 3*n)]
  b(20:22) = ieee_value(1d0, ieee_quiet_nan)
  do i = 1, n
    a(i, 1) = maxval(b(i - 1:i + 1))
    a(i, 2) = sum(b(3*i - 2:3*i)*[1, 2, 4])
    a(i, 3) = dot_product(b(i + 2:i - 2:-2), [1, 2, 4])
    a(i, 4) = maxval(b(i + 1:i)) + size(b(i:i + 1:-1) + 1)
    if (b(i) > 2) then
      a(i, 5) = 1
    else if (b(i) > 0) then
      a(i, 5) = b(i + 1)
      a(i, 5) = a(i, 5) + 2
    else
      a(i, 5) = -1
    end if
  end do
  do i = 1, n
    x = [(b(k), k = i - 1, i + 1)]
    if (.not. same(a(i, 1), maxval(x))) error stop 1
    if (.not. same(a(i, 2), b(3*i - 2) + 2*b(3*i - 1) + 4*b(3*i))) error stop 2
    if (.not. same(a(i, 3), b(i + 2) + 2*b(i) + 4*b(i - 2))) error stop 3
    if (a(i, 4) /= -huge(1d0)) error stop 4
    if (.not. same(a(i, 5), merge(1d0, merge(b(i + 1) + 2, -1d0, b(i) > 0), b(i) > 2))) error stop 5
  end do
  if (.not. ieee_is_nan(a(21, 1))) error stop 6

  ! Ends that are spelled alike need not be equal.
  calls = 0
  if (abs(count(b(next():next() + 4) < 99) - 5) /= 1) error stop 7
  print *, 'ok'
contains
  logical function same(p, q)
    real(8), intent(in) :: p, q
    same = p == q .or. ieee_is_nan(p) .and. ieee_is_nan(q)
  end function
  integer function next()
    calls = calls + 1
    next = calls
  end function
end program
