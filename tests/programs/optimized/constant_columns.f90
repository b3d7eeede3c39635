! flags: -march=native
! Columns of a constant length give what those do whose length only the running program knows.
program constant_columns
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: forms = 12, counts(*) = [0, 1, 5, 37]
  integer :: form, n, k

  do k = 1, size(counts)
    n = counts(k)
    do form = 1, forms
      call compare(3, with_3)
      call compare(4, with_4)
      call compare(6, with_6)
      call compare(8, with_8)
      call compare(10, with_10)
      call compare(16, with_16)
      call compare(27, with_27)
    end do
  end do
  print *, 'ok'
contains
  subroutine compare(length, known)
    integer, intent(in) :: length
    procedure(with_3) :: known
    integer, volatile :: rows
    real(8) :: a(length*n), b(length*n + 8), expected(length*n + 8)
    integer :: s(n), x(n), i

    rows = length
    s = [(mod(i*i, 7) - 3, i=1, n)]
    x = [(n + 1 - i, i=1, n)]
    a = [(mod(37*i, 11) - 5, i=1, size(a))]
    a(5::17) = ieee_value(0d0, ieee_quiet_nan)
    b = [(mod(5*i, 13), i=1, size(b))]
    expected = b
    call with_any((rows), a, expected, s, x)
    call known(a, b, s, x)
    if (any(b /= expected .and. (b == b .or. expected == expected))) error stop 100*length + form
  end subroutine

  subroutine with_any(rows, a, b, s, x)
    integer, intent(in) :: rows
    include 'constant_columns.inc'
  end subroutine

  subroutine with_3(a, b, s, x)
    integer, parameter :: rows = 3
    include 'constant_columns.inc'
  end subroutine

  subroutine with_4(a, b, s, x)
    integer, parameter :: rows = 4
    include 'constant_columns.inc'
  end subroutine

  subroutine with_6(a, b, s, x)
    integer, parameter :: rows = 6
    include 'constant_columns.inc'
  end subroutine

  subroutine with_8(a, b, s, x)
    integer, parameter :: rows = 8
    include 'constant_columns.inc'
  end subroutine

  subroutine with_10(a, b, s, x)
    integer, parameter :: rows = 10
    include 'constant_columns.inc'
  end subroutine

  subroutine with_16(a, b, s, x)
    integer, parameter :: rows = 16
    include 'constant_columns.inc'
  end subroutine

  subroutine with_27(a, b, s, x)
    integer, parameter :: rows = 27
    include 'constant_columns.inc'
  end subroutine
end program
