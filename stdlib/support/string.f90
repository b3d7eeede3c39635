! Searches and comparisons of strings of kind 1. Each string comes with its length.
module ferry_string
  use, intrinsic :: iso_c_binding, only: c_loc
  implicit none
  private

  integer(1), parameter :: blank = 32
  integer(8), parameter :: word = 8, stretch = 32, long_stretch = 256
  integer(1), parameter :: blanks(stretch) = blank

  ! The optimizer turns a memcmp of a few bytes into loads. The searches return an address, or 0.
  interface
    pure integer function memcmp(a, b, n) bind(c)
      integer(1), intent(in) :: a(*), b(*)
      integer(8), value :: n
    end function
    pure integer(8) function memchr(s, byte, n) bind(c)
      integer(1), intent(in), target :: s(*)
      integer, value :: byte
      integer(8), value :: n
    end function
    pure integer(8) function memrchr(s, byte, n) bind(c)
      integer(1), intent(in), target :: s(*)
      integer, value :: byte
      integer(8), value :: n
    end function
    pure integer(8) function memmem(s, n, part, m) bind(c)
      integer(1), intent(in), target :: s(*)
      integer(1), intent(in) :: part(*)
      integer(8), value :: n, m
    end function
  end interface

contains

  pure integer(8) function ferry_len_trim_1(s, n) result(last) bind(c)
    integer(1), intent(in) :: s(*)
    integer(8), value :: n
    integer(8) :: marks
    last = n
    if (last >= word) then
      marks = marks_in(s(last - word + 1))
      if (marks == 0) then
        do while (last >= long_stretch)
          if (iany(ieor(s(last - long_stretch + 1:last), blank)) /= 0) exit
          last = last - long_stretch
        end do
        do while (last >= stretch)
          if (memcmp(s(last - stretch + 1), blanks, stretch) /= 0) exit
          last = last - stretch
        end do
        do while (last > word)
          if (marks_in(s(last - word + 1)) /= 0) exit
          last = last - word
        end do
        last = max(last, word)
        marks = marks_in(s(last - word + 1))
      end if
      last = last - leadz(marks) / 8
      return
    end if
    do while (last > 0)
      if (s(last) /= blank) exit
      last = last - 1
    end do
  end function

  ! The bytes of the result are 0 where the word has blanks. Its first character is the lowest.
  pure integer(8) function marks_in(s)
    integer(1), intent(in) :: s(word)
    marks_in = ieor(transfer(s, 0_8), transfer(blanks(:word), 0_8))
  end function

  pure integer(8) function ferry_leading_blanks_1(s, n) result(count) bind(c)
    integer(1), intent(in) :: s(*)
    integer(8), value :: n
    count = 0
    do while (count + word <= n)
      if (memcmp(s(count + 1), blanks, word) /= 0) exit
      count = count + word
    end do
    do while (count < n)
      if (s(count + 1) /= blank) exit
      count = count + 1
    end do
  end function

  ! The result has the sign of a - b, where the shorter is padded with blanks.
  pure integer function ferry_compare_1(a, na, b, nb) result(order) bind(c)
    integer(1), intent(in) :: a(*), b(*)
    integer(8), value :: na, nb
    order = memcmp(a, b, min(na, nb))
    if (order /= 0 .or. na == nb) return
    if (na > nb) then
      order = against_blanks(a(nb + 1), na - nb)
    else
      order = -against_blanks(b(na + 1), nb - na)
    end if
  end function

  pure integer function against_blanks(s, n) result(order)
    integer(1), intent(in) :: s(*)
    integer(8), value :: n
    integer(8) :: count
    count = ferry_leading_blanks_1(s, n)
    order = 0
    if (count < n) order = code(s(count + 1)) - blank
  end function

  pure integer(8) function address(s)
    integer(1), intent(in), target :: s(*)
    address = transfer(c_loc(s), address)
  end function

  pure integer function code(byte)
    integer(1), value :: byte
    code = iand(int(byte), 255)
  end function

  pure integer(8) function ferry_index_1(s, n, part, m, back) result(at) bind(c)
    integer(1), intent(in), target :: s(*)
    integer(1), intent(in) :: part(*)
    integer(8), value :: n, m
    integer, value :: back
    if (m > n) then
      at = 0
    else if (m == 0) then
      at = merge(n + 1, 1_8, back /= 0)
    else if (m == 1) then
      at = find_byte(s, n, part(1), back)
    else if (back == 0) then
      ! memmem takes longer to start than a near match takes to find.
      do at = 1, min(n - m + 1, stretch)
        if (s(at) /= part(1) .or. s(at + 1) /= part(2)) cycle
        if (m == 2) return
        if (memcmp(s(at), part, m) == 0) return
      end do
      at = 0
      if (n - m + 1 > stretch) at = memmem(s(stretch + 1), n - stretch, part, m)
      if (at /= 0) at = at - address(s) + 1
    else
      do at = n - m + 1, 1, -1
        if (s(at) /= part(1) .or. s(at + 1) /= part(2)) cycle
        if (memcmp(s(at), part, m) == 0) return
      end do
    end if
  end function

  pure integer(8) function find_byte(s, n, byte, back) result(at)
    integer(1), intent(in), target :: s(*)
    integer(8), value :: n
    integer(1), value :: byte
    integer, value :: back
    if (back == 0) then
      at = memchr(s, code(byte), n)
    else
      at = memrchr(s, code(byte), n)
    end if
    if (at /= 0) at = at - address(s) + 1
  end function

  pure integer(8) function ferry_scan_1(s, n, set, m, back) result(at) bind(c)
    integer(1), intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    if (m == 1) then
      at = find_byte(s, n, set(1), back)
    else
      at = find_member(s, n, set, m, back, 1_1)
    end if
  end function

  pure integer(8) function ferry_verify_1(s, n, set, m, back) result(at) bind(c)
    integer(1), intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    if (m /= 1 .or. any(set(:min(m, 1_8)) /= blank)) then
      at = find_member(s, n, set, m, back, 0_1)
    else if (back /= 0) then
      at = ferry_len_trim_1(s, n)
    else
      at = ferry_leading_blanks_1(s, n) + 1
      if (at > n) at = 0
    end if
  end function

  ! Finds a character that is in the set if wanted is 1, and one that is not if it is 0.
  pure integer(8) function find_member(s, n, set, m, back, wanted) result(at)
    integer(1), intent(in) :: s(*), set(*)
    integer(8), value :: n, m
    integer, value :: back
    integer(1), value :: wanted
    integer(1) :: member(-128:127)
    if (n == 0) then
      at = 0
      return
    end if
    ! Many searches end at once, and need no table.
    at = merge(1_8, n, back == 0)
    if ((memchr(set, code(s(at)), m) /= 0) .eqv. (wanted == 1)) return
    at = 0
    if (n == 1) return
    member = 0
    do at = 1, m
      member(set(at)) = 1
    end do
    if (back == 0) then
      do at = 1, n
        if (member(s(at)) == wanted) return
      end do
    else
      do at = n, 1, -1
        if (member(s(at)) == wanted) return
      end do
    end if
    at = 0
  end function

  pure integer(8) function ferry_selected_char_kind_1(name, n) result(kind) bind(c)
    integer(1), intent(in) :: name(*)
    integer(8), value :: n
    character(9) :: lower
    integer(8) :: i, last
    kind = -1
    last = ferry_len_trim_1(name, n)
    if (last > len(lower)) return
    lower = ''
    do i = 1, last
      lower(i:i) = char(code(name(i)) + merge(32, 0, name(i) >= ichar('A') .and. name(i) <= ichar('Z')))
    end do
    if (lower == 'ascii' .or. lower == 'default') kind = 1
    if (lower == 'iso_10646') kind = 4
  end function
end module
