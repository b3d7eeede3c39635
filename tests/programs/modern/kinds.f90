! The wide kinds, UCS-4 strings, and types with kind parameters.
program kinds
  implicit none
  integer, parameter :: ucs4 = selected_char_kind('ISO_10646')
  type :: pair(k)
    integer, kind :: k = 4
    real(k) :: x, y = 2
  end type
  type(pair) :: single
  type(pair(16)) :: quad
  integer(16), volatile :: big
  real(10), volatile :: extended
  complex(16), volatile :: z
  complex(10), volatile :: w
  character(:, ucs4), allocatable :: text

  big = 2_16**100
  if (big/3*3 + mod(big, 3_16) /= big .or. shiftr(big, 98) /= 4) stop 1
  extended = 1
  if (extended + 2.0_10**(-60) == extended .or. extended + 2.0_10**(-70) /= extended) stop 2
  z = (-4, 0)
  w = (3, 4)
  if (abs(sqrt(z) - (0, 2)) > 1e-32_16 .or. abs(w*conjg(w)) /= 25) stop 3

  single%x = 1
  quad = pair(16)(x=1)
  if (single%k /= 4 .or. kind(quad%y) /= 16 .or. quad%x + 1e-30_16 == quad%x .or. quad%y /= single%y) stop 4

  text = ucs4_'pi is '
  text = text//char(960, ucs4)
  if (len(text) /= 7 .or. ichar(text(7:7)) /= 960 .or. index(text, ucs4_'is') /= 4) stop 5
  print '(a)', 'ok'
end program
