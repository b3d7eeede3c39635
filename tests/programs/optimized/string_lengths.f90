! Assignments between strings whose lengths only the running program knows, which may overlap.
program string_lengths
  implicit none
  character(*), parameter :: letters = 'the quick brown fox jumps over a lazy dog'
  character(len(letters)) :: s
  character(len(letters), kind=4) :: wide
  integer :: m, n, from

  do m = 0, 20
    do n = 0, 20
      do from = 1, 7, 3
        s = letters
        s(4:3 + m) = s(from:from + n - 1)
        if (s /= letters(:3)//fitted(letters(from:from + n - 1), m)//letters(4 + m:)) error stop 1
        wide = letters
        wide(4:3 + m) = wide(from:from + n - 1)
        if (any(transfer(wide, [0]) /= ichar(transfer(s, ['a'])))) error stop 2
        call extremes(letters(from:from + n - 1), letters(5:4 + m))
      end do
    end do
  end do
  print *, 'ok'
contains
  function fitted(text, n)
    character(*), intent(in) :: text
    integer, intent(in) :: n
    character(n) :: fitted
    integer :: i
    do i = 1, n
      fitted(i:i) = ' '
      if (i <= len(text)) fitted(i:i) = text(i:i)
    end do
  end function

  subroutine extremes(a, b)
    character(*), intent(in) :: a, b
    character(:), allocatable :: least, most, whole
    character(12) :: u
    least = a
    most = b
    if (a > b) then
      least = b
      most = a
    end if
    u = max(a, b)
    if (u /= fitted(most, 12)) error stop 3
    u = min(a, b, '~')
    if (u /= fitted(least, 12)) error stop 4
    whole = min(a, b)
    if (whole /= least .or. len(whole) /= max(len(a), len(b))) error stop 5
    if (max(a, b)//'.' /= fitted(most, len(whole))//'.') error stop 6
    u = 'abcdefghijkl'
    u = max(u(:len(a)/2), u(2:len(b)/2))
    if (u /= merge(letters_from(2, len(b)/2), letters_from(1, len(a)/2), len(b) >= 4)) error stop 7
    u = max('ab', 'abc')//min(u(:0), 'z')
    if (u /= 'abc') error stop 8
  end subroutine

  character(12) function letters_from(first, last)
    integer, intent(in) :: first, last
    character(*), parameter :: alphabet = 'abcdefghijkl'
    letters_from = alphabet(first:last)
  end function
end program
