! flags: -march=native
! Loops with one complex product, whose parts stay side by side in vectors.
program complex_products
  use, intrinsic :: ieee_arithmetic
  implicit none
  complex(8), parameter :: s = (2, -3), edge = (7, 7)
  complex(8) :: x(0:41), y(0:41), w(0:41), grid(20, 3)
  integer :: n, i

  x = [(cmplx(i, 3 - i, 8), i=0, 41)]
  y = [(cmplx(mod(i, 5), i + 1, 8), i=0, 41)]
  do n = 0, 40
    call adjacent(n, w(1:), x(1:), y(1:), s)
    w = edge
    call apart(w(1:n:2), x(n:1:-2), s)
    call expect(w(1:n:2), edge + times(s, x(n:1:-2)), 1)
    call expect(w(2::2), [(edge, i=2, 41, 2)], 2)
    w = edge
    call apart(w(1:n), x(1:n), s)
    call expect(w(1:n + 1), [edge + times(s, x(1:n)), edge], 3)
    w = x
    w(1:n) = w(:n - 1)*y(1:n)
    call expect(w(1:n), times(x(:n - 1), y(1:n)), 4)
    w = x
    w(:n - 1) = w(1:n)*y(1:n)
    call expect(w(:n - 1), times(x(1:n), y(1:n)), 5)
    w(0) = 1
    do i = 1, n
      w(i) = w(i - 1)*(0, 1)
    end do
    if (w(n) /= (0, 1)**n) error stop 6
    grid = spread(x(1:20), 2, 3)
    call eliminate(grid, n/2, 1 + mod(n, 3), 2, s)
    call expect(grid(:, 2), [x(1:n/2) - times(s, x(1:n/2)), x(n/2 + 1:20)], 7)
  end do
  do i = 1, 9
    w = y
    w(i)%im = ieee_value(1d0, ieee_quiet_nan)
    grid = 0
    call apart(grid(:9, 1), w(1:9), s)
    if (count(ieee_is_nan(grid%re)) + count(ieee_is_nan(grid%im)) /= 2 .or. .not. ieee_is_nan(grid(i, 1)%re)) error stop 8
  end do
  print *, 'ok'
contains
  subroutine adjacent(n, w, x, y, s)
    integer, intent(in) :: n
    complex(8), intent(out) :: w(n)
    complex(8), intent(in) :: x(n), y(n), s
    w = x*y
    call expect(w, times(x, y), 9)
    w = w - conjg(x)*y
    call expect(w, times(cmplx(0, 2*x%im, 8), y), 10)
    w = -s*(x + y)
    call expect(w, times(-s, x + y), 11)
  end subroutine

  subroutine apart(y, x, s)
    complex(8), intent(inout) :: y(:)
    complex(8), intent(in) :: x(:), s
    y = y + s*x
  end subroutine

  subroutine eliminate(a, rows, from, to, s)
    complex(8), intent(inout) :: a(:, :)
    integer, intent(in) :: rows, from, to
    complex(8), intent(in) :: s
    integer :: i
    do i = 1, rows
      a(i, to) = a(i, to) - s*a(i, from)
    end do
  end subroutine

  elemental complex(8) function times(a, b)
    complex(8), intent(in) :: a, b
    times = cmplx(a%re*b%re - a%im*b%im, a%re*b%im + a%im*b%re, 8)
  end function

  subroutine expect(got, want, code)
    complex(8), intent(in) :: got(:), want(:)
    integer, intent(in) :: code
    if (size(got) /= size(want)) error stop 20
    if (any(got /= want)) error stop code
  end subroutine
end program
