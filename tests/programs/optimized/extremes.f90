! flags: -march=native
! The greatest and least elements and their places, with the rare cases that get loops of their own.
program extremes
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 5, 12, 13, 31, 32, 33, 70]
  real(8) :: nan, low
  real(8), allocatable :: a(:, :)
  integer(1), allocatable :: bytes(:)
  integer :: i, j, k, m, n, pattern

  nan = ieee_value(nan, ieee_quiet_nan)
  low = ieee_value(low, ieee_negative_inf)
  do i = 1, size(sizes)
    m = sizes(i)
    do j = 1, size(sizes)
      n = sizes(j)
      do pattern = 1, 6
        a = reshape([(element(k), k=1, m*n)], [m, n])
        call check(a, .false.)
        call check(a(m:1:-1, :), .true.)
      end do
    end do
    bytes = [(-huge(bytes) - 1_1, k=1, m)]
    if (maxloc(bytes, 1) /= min(m, 1) .or. maxloc(bytes + 0_1, 1) /= min(m, 1) .or. maxloc(bytes, 1, back=.true.) /= m) error stop 11
    bytes(m/2 + 1:) = 3
    if (m > 0 .and. (maxloc(bytes, 1, kind=2) /= m/2 + 1 .or. minloc(-(bytes/2_1), 1, back=.true.) /= m)) error stop 12
  end do
  print *, 'ok'
contains
  real(8) function element(k)
    integer, intent(in) :: k
    real(8) :: choices(6)
    choices = [real(mod(37*k, 23), 8), nan, low, merge(low, nan, mod(k, 7) == 3), merge(nan, 1d0*mod(k, 9), mod(k, 3) == 1), &
               merge(0d0, -0d0, mod(k, 2) == 0)]
    element = choices(pattern)
  end function

  ! A place of 0 is for no elements. Of NaNs alone the first is taken.
  integer function place(v, mask, back)
    real(8), intent(in) :: v(:)
    logical, intent(in) :: mask(:), back
    integer :: k
    place = 0
    do k = 1, size(v)
      if (.not. mask(k)) cycle
      if (place == 0) then
        place = k
      else if (v(k) > v(place) .or. back .and. v(k) == v(place) .or. ieee_is_nan(v(place)) .and. .not. ieee_is_nan(v(k))) then
        place = k
      end if
    end do
  end function

  logical function is_greatest(x, v)
    real(8), intent(in) :: x, v(:)
    integer :: k
    k = place(v, spread(.true., 1, size(v)), .false.)
    if (k == 0) then
      is_greatest = x == -huge(x)
    else
      is_greatest = x == v(k) .or. ieee_is_nan(x) .and. ieee_is_nan(v(k))
    end if
  end function

  subroutine check(a, back)
    real(8), intent(in) :: a(:, :)
    logical, intent(in) :: back
    logical :: every(m, n), some(m, n)
    integer :: rows(m), columns(n), at(2), k
    real(8) :: values(m)
    every = .true.
    some = reshape([(mod(k, 4) == 2, k=1, m*n)], [m, n])
    at = maxloc(a, back=back)
    if (at(1) + m*max(at(2) - 1, 0) /= place([a], [every], back)) error stop 1
    if (any(minloc(-a, back=back) /= at)) error stop 2
    at = maxloc(a, some, back=back)
    if (at(1) + m*max(at(2) - 1, 0) /= place([a], [some], back)) error stop 3
    columns = maxloc(a, 1, back=back)
    if (any(columns /= [(place(a(:, k), every(:, k), back), k=1, n)])) error stop 4
    rows = minloc(-a, 2, some, back=back)
    if (any(rows /= [(place(a(k, :), some(k, :), back), k=1, m)])) error stop 5
    rows = maxloc(a, 2)
    if (any(rows /= [(place(a(k, :), every(k, :), .false.), k=1, m)])) error stop 6
    if (.not. (is_greatest(maxval(a), [a]) .and. is_greatest(-minval(-a), [a]))) error stop 7
    values = maxval(a, 2)
    if (.not. all([(is_greatest(values(k), a(k, :)), k=1, m)])) error stop 8
  end subroutine
end program
