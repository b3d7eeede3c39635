! flags: -march=native
! Loops that only seem fit to be fused, flattened, aligned, prefetched or kept in registers.
module tuned
  implicit none
contains
  subroutine associate_names(x, a, b, n)
    integer :: n, i, j, k, s, x(3, n), a(n), b(n, n)
    a = [(i, i = 1, n)]
    associate (last => s, column => i, row => k)
      do i = 1, n
        s = a(i)
        a(i) = 2*s
      end do
      do i = 1, n
        a(i) = a(i) + last
      end do
      if (a(1) /= 2 + n) error stop 1
      do i = 1, n
        do k = 1, 3
          x(k, i) = column
        end do
      end do
      if (x(2, 7) /= 7) error stop 2
      do i = 1, n
        do k = 1, 3
          x(k, i) = row
        end do
      end do
      if (x(2, 7) /= 2) error stop 3
      do i = 2, n
        k = 1
        row = 2
        x(k, i) = x(k, i - 1) + 1
      end do
      if (x(1, n) /= 1 .or. x(2, n) /= n + 1) error stop 4
      b = 0
      do j = 2, n
        do i = 2, n
          b(i, j) = b(i, 1) + column
        end do
      end do
      if (b(3, 2) /= 3) error stop 5
    end associate
  end subroutine

  subroutine permuted(x, y, order, n)
    integer :: n, i, k, x(3, n), y(3, n), order(3, n)
    do i = 1, n
      do k = 1, 3
        y(k, i) = x(order(k, i), i)
      end do
    end do
  end subroutine

  subroutine small_blocks(x, n)
    integer :: n, i, x(2, 2, n)
    x = 0
    do i = 2, n
      x(1, 2, i) = x(1, 2, i - 1) + 3
      x(:, :, i) = x(:, :, i) + 1
    end do
    if (x(1, 2, n) /= 4*(n - 1)) error stop 7
  end subroutine

  subroutine sliding_columns(x, y, c, n)
    integer :: n, i, k
    real(8) :: x(12, n), y(n, 50), c(12, 2)
    do i = 1, n - 1
      do k = 2, 50
        y(i, k) = y(i, k - 1)/2 + y(i, k)*y(i, 1)
      end do
      x(:, i:i + 1) = c*i
    end do
  end subroutine

  subroutine divide(a, b, n, from, to)
    integer :: n, j
    integer(8) :: i, from, to
    real(8) :: a(n, 2), b(n, 2)
    do j = 1, 2
      do i = from, to
        a(i, j) = a(i, j)/b(i, j)
      end do
    end do
    do j = 1, 2
      do i = from, to
        a(i, j) = a(i, j) + b(i, j)
      end do
    end do
  end subroutine

  subroutine sweep(u, n, layers, w)
    integer :: n, layers, i, k, l, m
    real(8) :: u(n, n)
    real(8), allocatable :: w(:, :, :)
    do i = 1, n
      do k = 2, n
        block
          real(8) :: t(20, 20)
          t(i, k) = 2*u(i, k - 1) + 3*u(i, k) + 1
          do concurrent (m = 1:layers, l = 1:3)
            t(l, m) = w(l, i, k)
          end do
          u(i, k) = t(i, k)/2 - u(i, k - 1) - u(i, k)*u(i, k) + u(i, k) - 1
        end block
      end do
    end do
  end subroutine
end module

program tuned_loops
  use ieee_exceptions
  use tuned
  implicit none
  integer, volatile :: n = 320, none = 0
  integer :: i, x(3, 320), y(3, 320), order(3, 320), a(320), b(320, 320), blocks(2, 2, 320)
  real(8) :: p(320, 2), q(320, 2), tall(12, 320), wide(320, 50), c(12, 2), u(20, 20)
  real(8), allocatable :: nothing(:, :, :)
  logical :: invalid
  call associate_names(x, a, b, n)
  x = reshape([(i, i = 1, 960)], shape(x))
  order = spread([3, 1, 2], 2, 320)
  call permuted(x, y, order, n)
  if (any(y /= x([3, 1, 2], :))) error stop 6
  call small_blocks(blocks, n)
  wide = 0; c(:, 1) = 1; c(:, 2) = -1
  call sliding_columns(tall, wide, c, n)
  if (any(tall(5, :319) /= [(i, i = 1, 319)])) error stop 8
  p = 6; q = 2
  call ieee_set_flag(ieee_invalid, .false.)
  call divide(p, q, n, 2_8 + none, int(n, 8))
  call ieee_get_flag(ieee_invalid, invalid)
  if (invalid) error stop 9
  call divide(p, q, n, huge(1_8) - 100 - none, -1000_8)
  if (any(p(1, :) /= 6) .or. any(p(2:, :) /= 5)) error stop 10
  u = 1
  call sweep(u, n/16, none, nothing)
  if (any(u /= 1)) error stop 11
  print '(a)', 'ok'
end program
