! flags: -O3 -march=native
! MATMUL of few rows, whose lengths lie around those at which it changes its method.
program thin_products
  implicit none
  integer, parameter :: lengths(*) = [0, 3, 31, 32, 256, 257, 1500]
  real(8), allocatable :: a(:, :), b(:, :), turned(:, :), want(:, :)
  real(8), volatile :: total
  real(8) :: three(3, 3)
  integer :: rows, columns, n, i, j, k

  do rows = 0, 9
    do columns = 1, 13, 6
      do n = 1, size(lengths)
        a = reshape([(mod(5 * i, 7) - 3, i = 1, 2 * rows * lengths(n))], [2 * rows, lengths(n)])
        b = reshape([(mod(3 * i, 11) - 5, i = 1, lengths(n) * columns)], [lengths(n), columns])
        allocate (want(rows, columns))
        do j = 1, columns
          do i = 1, rows
            total = 0
            do k = 1, lengths(n)
              total = total + a(2 * i - 1, k) * b(k, j)
            end do
            want(i, j) = total
          end do
        end do
        if (any(matmul(a(::2, :), b) /= want)) error stop 1
        if (any(matmul(real(a(::2, lengths(n):1:-1)), real(b(lengths(n):1:-1, :))) /= want)) error stop 2
        turned = transpose(a(::2, :))
        if (any(matmul(transpose(turned), b) /= want)) error stop 3
        deallocate (want)
      end do
    end do
  end do
  three = reshape([0, 1, 0, 0, 0, 1, 1, 0, 0], [3, 3])
  b = reshape([(i, i = 1, 6000)], [3, 2000])
  if (any(matmul(three, b) /= b([3, 1, 2], :))) error stop 4
  print '(a)', 'ok'
end program
