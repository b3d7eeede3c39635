! flags: -march=native
! CSHIFT of contiguous arrays along each dimension, built in the left side.
program rotations
  implicit none
  real(8), allocatable :: a(:, :, :), b(:, :, :)
  integer :: l, m, n, shift, i

  do l = 0, 21, 3
    do m = 0, 3
      do n = 0, 5, 5
        a = reshape([(i, i=1, l*m*n)], [l, m, n])
        do shift = -23, 23
          b = cshift(a, shift, 1)
          call expect([shift, 0, 0])
          b = cshift(a, shift, 2)
          call expect([0, shift, 0])
          b = cshift(a, shift, 3)
          call expect([0, 0, shift])
          b = a
          b = cshift(b, shift)
          call expect([shift, 0, 0])
          b = -1
          do i = 1, n
            b(:, :, i:i) = cshift(a(:, :, i:i), shift, 2)
          end do
          call expect([0, shift, 0])
        end do
      end do
    end do
  end do
  call turn_columns(30, 0)
  call turn_columns(30, 1)
  print *, 'ok'
contains
  ! Each column has its own shift. Those of a constant, short length take another path.
  subroutine turn_columns(n, more)
    integer, intent(in) :: n, more
    integer :: short(3, n), short_turned(3, n), long(17 + more, n), long_turned(17 + more, n), by(n), j
    by = [(7 * j - 100, j=1, n)]
    long = reshape([(j, j=1, size(long))], shape(long))
    short = long(:3, :)
    short_turned = cshift(short, by)
    long_turned = cshift(long, by)
    do j = 1, n
      if (any(short_turned(:, j) /= short(modulo([0, 1, 2] + by(j), 3) + 1, j))) error stop 3
      if (any(long_turned(:, j) /= long(modulo([(i, i=0, 16 + more)] + by(j), 17 + more) + 1, j))) error stop 4
    end do
  end subroutine

  subroutine expect(by)
    integer, intent(in) :: by(3)
    integer :: i, j, k
    if (any(shape(b) /= [l, m, n])) error stop 1
    do concurrent(i=1:l, j=1:m, k=1:n)
      if (b(i, j, k) /= a(modulo(i - 1 + by(1), l) + 1, modulo(j - 1 + by(2), m) + 1, modulo(k - 1 + by(3), n) + 1)) error stop 2
    end do
  end subroutine
end program
