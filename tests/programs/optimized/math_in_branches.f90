! flags: -march=native
! Vector math in a branch, which no lane, some or all may take. The others have operands outside the domain.
module guarded
  implicit none
contains
  elemental real(8) function root_or_zero(x, power)
    real(8), intent(in) :: x, power
    root_or_zero = 0
    if (x > 0) root_or_zero = x**power
  end function

  subroutine apply(n, x, x4, y, y4)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(4), intent(in) :: x4(n)
    real(8), intent(out) :: y(n, 4)
    real(4), intent(out) :: y4(n)
    real(8) :: work(n)
    integer :: i
    do i = 1, n
      work(i) = -1
      if (x(i) > 1) work(i) = log(x(i)) + acosh(x(i)) + log(x4(i))
    end do
    y(:, 1) = work
    y(:, 2) = root_or_zero(x, 1.7d0)
    y(:, 3) = merge(asin(x/400), exp(x/400), x > 0)
    do i = 1, n
      y(i, 4) = 7
      y4(i) = 7
      if (x(i) <= 0) cycle
      y(i, 4) = atan2(x(i), 3d0)
      y4(i) = x4(i)**0.3
    end do
  end subroutine
end module

program math_in_branches
  use guarded
  implicit none
  integer, parameter :: n = 203
  real(8) :: x(n), y(n, 4), want(4)
  real(4) :: y4(n), want4
  real(8), volatile :: v
  integer :: i, period
  do period = 1, 70, 23
    x = [(merge(i, -i, mod(i, period) == 0), i = 1, n)]
    call apply(n, x, real(x, 4), y, y4)
    do i = 1, n
      v = x(i)
      want = [-1d0, 0d0, exp(v/400), 7d0]
      want4 = 7
      if (v > 1) want(1) = log(v) + acosh(v) + log(real(v, 4))
      if (v > 0) want(2:) = [v**1.7d0, asin(v/400), atan2(v, 3d0)]
      if (v > 0) want4 = real(v, 4)**0.3
      if (.not. all(abs(y(i, :) - want) <= [1d-6, 1d-14, 1d-14, 1d-14]*abs(want))) error stop 1
      if (.not. abs(y4(i) - want4) <= 1e-6*want4) error stop 2
    end do
  end do
  print *, 'ok'
end program
