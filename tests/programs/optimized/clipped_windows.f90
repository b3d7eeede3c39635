! flags: -O3 -march=native
! Reductions over windows that MAX and MIN keep inside the array.
program clipped_windows
  implicit none
  integer, allocatable :: grid(:, :)
  real, allocatable :: line(:)
  integer, volatile :: total, above
  real, volatile :: top
  integer :: n, i, j, p, q

  do n = 1, 9
    grid = reshape([(mod(7 * i, 13), i = 1, n * (n + 1))], [n, n + 1])
    line = grid(:, 1) - 6.0
    do j = 0, n + 3
      do i = -1, n + 2
        total = 0
        above = 0
        do q = max(j - 1, 1), min(j + 1, n + 1)
          do p = max(1, i - 1), min(n, i + 2)
            total = total + 2 * grid(p, q)
            if (grid(p, q) > 5) above = above + 1
          end do
        end do
        if (sum(2 * grid(max(1, i - 1):min(n, i + 2), max(j - 1, 1):min(j + 1, n + 1))) /= total) error stop 1
        if (count(grid(max(1, i - 1):min(n, i + 2), max(j - 1, 1):min(j + 1, n + 1)) > 5) /= above) error stop 2
      end do
    end do
    do i = 1, n + 3
      top = -huge(top)
      total = 0
      do p = i, min(i + 4, n), 2
        top = max(top, line(p))
        if (line(p) > 0) total = total + grid(p, 2)
      end do
      if (maxval(line(i:min(i + 4, n):2)) /= top) error stop 3
      if (sum(grid(i:min(i + 4, n):2, 2), 1, line(i:min(i + 4, n):2) > 0) /= total) error stop 4
    end do
  end do
  print '(a)', 'ok'
end program
