! flags: -O3 -march=native
! MATMUL of complex numbers and integers, in shapes around those of its tiles and panels.
program blocked_products
  implicit none
  integer, parameter :: heights(*) = [0, 3, 5, 8, 9, 16, 17, 33, 65], depths(*) = [1, 12, 33, 129], widths(*) = [1, 3, 4, 6, 13, 40]
  complex(8), allocatable :: a(:, :), b(:, :), want(:, :), turned(:, :)
  integer, allocatable :: whole(:, :)
  complex(8), volatile :: total
  integer, volatile :: count
  integer :: h, d, w, i, j, k

  do h = 1, size(heights)
    do d = 1, size(depths)
      do w = 1, size(widths)
        a = reshape([(cmplx(mod(5 * i, 7) - 3, mod(i, 5) - 1, 8), i = 1, heights(h) * depths(d))], [heights(h), depths(d)])
        b = reshape([(cmplx(mod(3 * i, 11) - 5, mod(i, 3), 8), i = 1, 2 * depths(d) * widths(w))], [2 * depths(d), widths(w)])
        allocate (want(heights(h), widths(w)), whole(heights(h), widths(w)))
        do j = 1, widths(w)
          do i = 1, heights(h)
            total = 0
            count = 0
            do k = 1, depths(d)
              total = total + a(i, k) * b(2 * k, j)
              count = count + int(a(i, k)) * int(b(2 * k, j))
            end do
            want(i, j) = total
            whole(i, j) = count
          end do
        end do
        if (any(matmul(a, b(2::2, :)) /= want)) error stop 1
        if (any(matmul(cmplx(a, kind=4), cmplx(b(2::2, :), kind=4)) /= want)) error stop 2
        turned = conjg(transpose(a))
        if (any(matmul(conjg(transpose(turned)), b(2::2, :)) /= want)) error stop 3
        if (any(matmul(transpose(turned), conjg(b(2::2, :))) /= conjg(want))) error stop 4
        if (any(matmul(int(a), int(b(2::2, :))) /= whole)) error stop 5
        if (any(matmul(int(a, 8) * 2_8**33, int(b(2::2, :))) /= whole * 2_8**33)) error stop 6
        if (any(real(matmul(real(a), b(2::2, :))) /= whole)) error stop 7
        deallocate (want, whole)
      end do
    end do
  end do
  print '(a)', 'ok'
end program
