! The routines of C's library that Ferry's own code calls for strings. Addresses are integers here.
pure integer function memcmp(a, b, n) bind(c)
  implicit none
  integer(1), intent(in) :: a(*), b(*)
  integer(8), value :: n
  integer(8) :: i
  memcmp = 0
  do i = 1, n
    memcmp = iand(int(a(i)), 255) - iand(int(b(i)), 255)
    if (memcmp /= 0) return
  end do
end function

integer(8) function memchr(s, byte, n) bind(c)
  implicit none
  integer(1), intent(in) :: s(*)
  integer, value :: byte
  integer(8), value :: n
  memchr = findloc(s(:n), int(byte, 1), dim=1, kind=8)
  if (memchr > 0) memchr = loc(s) + memchr - 1
end function

integer(8) function memrchr(s, byte, n) bind(c)
  implicit none
  integer(1), intent(in) :: s(*)
  integer, value :: byte
  integer(8), value :: n
  memrchr = findloc(s(:n), int(byte, 1), dim=1, kind=8, back=.true.)
  if (memrchr > 0) memrchr = loc(s) + memrchr - 1
end function

integer(8) function memmem(s, n, part, m) bind(c)
  implicit none
  integer(1), intent(in) :: s(*), part(*)
  integer(8), value :: n, m
  integer(8) :: i
  do i = 0, n - m
    memmem = loc(s) + i
    if (all(s(i + 1:i + m) == part(:m))) return
  end do
  memmem = 0
end function

integer(8) function wmemset(s, code, n) bind(c)
  implicit none
  integer(4), intent(out) :: s(*)
  integer(4), value :: code
  integer(8), value :: n
  s(:n) = code
  wmemset = loc(s)
end function
