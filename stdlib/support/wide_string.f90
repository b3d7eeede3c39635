! Searches and comparisons of strings of kind 4. Each string comes with its length.
module ferry_wide_string
  implicit none
  private

  integer, parameter :: blank = 32

contains

  pure integer(8) function ferry_len_trim_4(s, n) result(last) bind(c)
    integer, intent(in) :: s(*)
    integer(8), value :: n
    do last = n, 1, -1
      if (s(last) /= blank) return
    end do
    last = 0
  end function

  pure integer(8) function ferry_leading_blanks_4(s, n) result(count) bind(c)
    integer, intent(in) :: s(*)
    integer(8), value :: n
    do count = 0, n - 1
      if (s(count + 1) /= blank) return
    end do
    count = n
  end function

  ! The result has the sign of a - b, where the shorter is padded with blanks.
  pure integer function ferry_compare_4(a, na, b, nb) result(order) bind(c)
    integer, intent(in) :: a(*), b(*)
    integer(8), value :: na, nb
    integer(8) :: i
    integer :: x, y
    order = 0
    i = findloc(a(:min(na, nb)) == b(:min(na, nb)), .false., 1, kind=8)
    do i = merge(i, min(na, nb) + 1, i > 0), max(na, nb)
      x = blank
      y = blank
      if (i <= na) x = a(i)
      if (i <= nb) y = b(i)
      if (x /= y) then
        order = merge(-1, 1, blt(x, y))
        return
      end if
    end do
  end function

  pure integer(8) function ferry_index_4(s, n, part, m, back) result(at) bind(c)
    integer, intent(in) :: s(*), part(*)
    integer(8), value :: n, m
    integer, value :: back
    integer(8) :: i
    at = merge(1_8, n - m + 1, back == 0)
    if (m == 0) return
    do i = 1, n - m + 1
      if (s(at) == part(1)) then
        if (all(s(at:at + m - 1) == part(:m))) return
      end if
      at = at + merge(1, -1, back == 0)
    end do
    at = 0
  end function

  pure integer(8) function ferry_scan_4(s, n, set, m, back) result(at) bind(c)
    integer, intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    at = find_member(s, n, set, m, back, .true.)
  end function

  pure integer(8) function ferry_verify_4(s, n, set, m, back) result(at) bind(c)
    integer, intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    at = find_member(s, n, set, m, back, .false.)
  end function

  pure integer(8) function find_member(s, n, set, m, back, wanted) result(at)
    integer, intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    logical, value :: wanted
    integer(8) :: i, endings
    logical :: member
    ! The last six bits of a code rule out most of those that are not in the set.
    endings = 0
    do i = 1, m
      endings = ibset(endings, iand(set(i), 63))
    end do
    do i = 1, n
      at = merge(i, n + 1 - i, back == 0)
      member = btest(endings, iand(s(at), 63))
      if (member) member = any(set(:m) == s(at))
      if (member .eqv. wanted) return
    end do
    at = 0
  end function
end module
