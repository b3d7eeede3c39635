! flags: -O3 -march=native
! Searches for the best element, whose blocks are skipped if they have none better.
module searches
  implicit none
contains
  subroutine nearest(a, b, used, first, last, least, at, d, i)
    real(8) :: a(:), b(:), least, d
    logical :: used(:)
    integer :: first, last, at, i
    do i = first, last
      if (used(i)) cycle
      d = (a(i) - 3)**2 + b(i)**2
      if (d < least) then
        least = d
        at = i
      end if
    end do
  end subroutine

  integer function latest_greatest(a, used, ties) result(k)
    real(8) :: a(:)
    logical :: used(:)
    integer :: i, ties
    k = size(a)
    ties = 0
    do i = size(a) - 1, 1, -1
      if (.not. used(i) .and. abs(a(i)) >= abs(a(k))) then
        k = i
        ties = ties + 1
      end if
    end do
  end function

  real(8) function width(a)
    real(8) :: a(:), low, high
    integer :: i
    low = a(2)
    high = a(2)
    do i = 1, size(a)
      if (a(i) < low) low = a(i)
      if (a(i) > high) high = a(i)
    end do
    width = high - low
  end function

  subroutine slope(c, a)
    real(8) :: c(:), a(:)
    integer :: i
    do i = 1, size(a)
      if (i == 1) then
        c(i) = a(2) - a(1)
      else if (i == size(a)) then
        c(i) = a(i) - a(i - 1)
      else
        c(i) = (a(i + 1) - a(i - 1)) / 2
      end if
    end do
  end subroutine
end module

program better_values
  use, intrinsic :: ieee_arithmetic
  use searches
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  logical, allocatable :: used(:)
  real(8), volatile :: want, seen
  real(8) :: least, d
  integer, volatile :: where, count
  integer :: n, kind, first, i, at, ended, ties

  do n = 2, 700, 31
    do kind = 1, 4
      a = [(real(merge(mod(i * i * 37, 1009), merge(i, n - i, kind == 2), kind == 1 .or. kind == 4), 8), i = 1, n)]
      b = mod(a, 7d0)
      used = [(mod(i, 5) == kind, i = 1, n)]
      c = a
      call slope(c, a)
      if (any(c /= [a(2) - a(1), (a(3:) - a(:n - 2)) / 2, a(n) - a(n - 1)])) error stop 1
      if (kind == 4) a(1::9) = ieee_value(d, ieee_quiet_nan)
      if (width(a) /= maxval(a) - minval(a)) error stop 4
      do first = 1, n + 40, 37
        want = 1d5
        where = -1
        seen = -1
        do i = first, n
          if (used(i)) cycle
          seen = (a(i) - 3)**2 + b(i)**2
          if (seen < want) where = i
          if (seen < want) want = seen
        end do
        least = 1d5
        at = -1
        d = -1
        call nearest(a, b, used, first, n, least, at, d, ended)
        if (least /= want .or. at /= where .or. ended /= i .or. d /= seen .and. seen == seen) error stop 2
      end do
      where = n
      count = 0
      do i = n - 1, 1, -1
        if (used(i) .or. .not. abs(a(i)) >= abs(a(where))) cycle
        where = i
        count = count + 1
      end do
      at = latest_greatest(a, used, ties)
      if (at /= where .or. ties /= count) error stop 3
    end do
  end do
  print '(a)', 'ok'
end program
