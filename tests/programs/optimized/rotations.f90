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
  print *, 'ok'
contains
  subroutine expect(by)
    integer, intent(in) :: by(3)
    integer :: i, j, k
    if (any(shape(b) /= [l, m, n])) error stop 1
    do concurrent(i=1:l, j=1:m, k=1:n)
      if (b(i, j, k) /= a(modulo(i - 1 + by(1), l) + 1, modulo(j - 1 + by(2), m) + 1, modulo(k - 1 + by(3), n) + 1)) error stop 2
    end do
  end subroutine
end program
