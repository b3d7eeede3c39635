! flags: -fopenmp
! A sink belongs to the nearest loop with an ordered clause.
program doacross_nested
  implicit none
  integer :: a(0:9, 0:9, 0:9), b(0:9, 0:9, 0:9), i, j, k
  a = 1
  b = 1
  !$omp parallel do ordered(1) num_threads(2)
  do i = 1, 9
    !$omp ordered doacross(sink: omp_cur_iteration - 1)
    !$omp parallel do ordered(2) num_threads(2)
    do j = 1, 9
      do k = 1, 9
        !$omp ordered doacross(sink: j - 1, k) doacross(sink: j, k - 1)
        a(i, j, k) = mod(a(i - 1, j, k) + a(i, j - 1, k) + a(i, j, k - 1), 1009)
        !$omp ordered doacross(source:)
      end do
    end do
    !$omp ordered doacross(source:)
  end do
  do i = 1, 9
    do j = 1, 9
      do k = 1, 9
        b(i, j, k) = mod(b(i - 1, j, k) + b(i, j - 1, k) + b(i, j, k - 1), 1009)
      end do
    end do
  end do
  if (any(a /= b)) error stop 1
  print '(a)', 'ok'
end program
