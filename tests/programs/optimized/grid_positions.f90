! flags: -O3 -march=native
! A quotient by a divisor that no trip changes is exact, also beside multiples and at the ends of the range.
program grid_positions
  use ieee_exceptions
  implicit none
  integer, parameter :: n = 96
  integer :: divisors(14), x(n), q(n), r(n), i, k, d
  logical :: raised
  divisors = [1, -1, 3, -7, 49, 107, 4096, 46341, -65537, 16777217, 715827883, huge(0) - 1, huge(0), -huge(0)]
  do k = 1, size(divisors)
    d = divisors(k)
    x = [([-1, 1]*(huge(0) - i), [-1, 1]*i, [-1, 1]*(huge(0)/d*d - i), [-1, 1]*min(abs(d) - 5, huge(0) - 12) + i, i = 0, 11)]
    call divide(x, d, q, r)
    if (any(q /= int(x, 8)/d) .or. any(r /= mod(int(x, 8), int(d, 8)))) error stop 1
  end do
  call ieee_set_flag(ieee_all, .false.)
  call divide(x, command_argument_count(), q, r)
  call ieee_get_flag(ieee_divide_by_zero, raised)
  if (raised) error stop 2
  print '(a)', 'ok'
contains
  subroutine divide(x, d, q, r)
    integer, intent(in) :: x(n), d
    integer, intent(inout) :: q(n), r(n)
    integer :: i
    do i = 1, n
      if (d == 0) cycle
      q(i) = x(i)/d
      r(i) = mod(x(i), d)
    end do
  end subroutine
end program
