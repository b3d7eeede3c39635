! flags: -fopenacc
! MAXLOC, MINLOC and FINDLOC in a kernels construct, which gangs share, agree with those outside.
program locations
  use, intrinsic :: ieee_arithmetic
  implicit none
  real, allocatable :: a(:, :)
  integer, allocatable :: k(:)
  real :: nan, infinity
  integer :: i
  nan = ieee_value(nan, ieee_quiet_nan)
  infinity = ieee_value(nan, ieee_positive_inf)
  a = reshape([(real(mod(37*i, 101)), i = 1, 37*41)], [37, 41])
  call compare(a)
  a(:, :3) = nan
  call compare(a)
  a = nan
  call compare(a)
  a(5:7, 9) = -infinity
  call compare(a)
  a(2, 30:31) = infinity
  call compare(a)
  call compare(a(:0, :))
  k = [(mod(11*i, 300) - 7, i = 1, 1000)]
  call compare_integers(k)
  k = -huge(k) - 1
  call compare_integers(k)
  print '(a)', 'ok'
contains
  subroutine compare(a)
    real, intent(in) :: a(:, :)
    logical :: odd(size(a, 1), size(a, 2))
    integer :: got(2, 8), lines(size(a, 2))
    odd = .false.
    odd(3::2, 2:) = .true.
    !$acc kernels
    got(:, 1) = maxloc(a)
    got(:, 2) = minloc(a, back=.true.)
    got(:, 3) = maxloc(a, mask=odd, back=.true.)
    got(:, 4) = minloc(abs(a - 50), mask=a > 51)
    got(:, 5) = maxloc(a, mask=.false.)
    got(:, 6) = findloc(a, 17.0)
    got(:, 7) = findloc(a, 17.0, mask=odd, back=.true.)
    got(:, 8) = findloc(odd, .true., back=.true.)
    lines = maxloc(a, dim=1)
    !$acc end kernels
    if (any(got(:, 1) /= maxloc(a))) error stop 1
    if (any(got(:, 2) /= minloc(a, back=.true.))) error stop 2
    if (any(got(:, 3) /= maxloc(a, mask=odd, back=.true.))) error stop 3
    if (any(got(:, 4) /= minloc(abs(a - 50), mask=a > 51))) error stop 4
    if (any(got(:, 5) /= 0)) error stop 5
    if (any(got(:, 6) /= findloc(a, 17.0))) error stop 6
    if (any(got(:, 7) /= findloc(a, 17.0, mask=odd, back=.true.))) error stop 7
    if (any(got(:, 8) /= findloc(odd, .true., back=.true.))) error stop 8
    if (any(lines /= maxloc(a, dim=1))) error stop 9
  end subroutine

  subroutine compare_integers(k)
    integer, intent(in) :: k(:)
    integer :: first, last, n
    integer(8) :: where
    n = size(k) - 1
    !$acc kernels
    first = maxloc(k(2:n), dim=1)
    last = minloc(-(k(2:n) + 1), 1, back=.true.)
    where = findloc(k, 4, 1, kind=8)
    !$acc end kernels
    if (first /= maxloc(k(2:n), dim=1) .or. last /= maxloc(k(2:n), 1, back=.true.)) error stop 10
    if (where /= findloc(k, 4, 1)) error stop 11
  end subroutine
end program
