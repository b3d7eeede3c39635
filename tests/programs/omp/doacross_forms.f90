! flags: -fopenmp
! Doacross loops with steps, collapsed rows and other schedules, that threads come to again while others are still in them.
program doacross_forms
  implicit none
  integer, parameter :: n = 41, rounds = 6
  integer :: a(-1:n + 1, -1:n + 2, 0:5, rounds), b(-1:n + 1, -1:n + 2, 0:5, rounds), line(0:999), want(0:999), i, j, k, round, threads, none

  none = 0
  do threads = 1, 4
    a = 1
    b = 1
    line = 1
    !$omp parallel num_threads(threads) private(round)
    do round = 1, rounds
      !$omp do ordered(3) collapse(2) schedule(static, 3)
      do k = 1, 5
        do j = n, 1, -2
          do i = 1, n - 6 * round, 2
            !$omp ordered doacross(sink: k - 1, j, i) doacross(sink: k, j + 2, i + 2) doacross(sink: k, j, i - 2)
            call update(a(:, :, :, round), i, j, k)
            !$omp ordered doacross(source:)
          end do
        end do
      end do
      !$omp end do nowait
      !$omp do ordered(2)
      do j = 1, n
        do i = 1, none
          !$omp ordered doacross(sink: j - 1, i)
          error stop 1
          !$omp ordered doacross(source:)
        end do
      end do
      !$omp end do nowait
    end do
    !$omp do ordered(1) schedule(dynamic, 7)
    do i = 2, 999
      !$omp ordered depend(sink: i - 1) depend(sink: i - 2)
      line(i) = mod(line(i - 1) + line(i - 2), 1009)
      !$omp ordered depend(source)
    end do
    call orphaned(line)
    !$omp end parallel

    do round = 1, rounds
      do k = 1, 5
        do j = n, 1, -2
          do i = 1, n - 6 * round, 2
            call update(b(:, :, :, round), i, j, k)
          end do
        end do
      end do
    end do
    if (any(a /= b)) error stop 2
    want = 1
    do i = 2, 999
      want(i) = mod(want(i - 1) + want(i - 2), 1009)
    end do
    if (any(line /= [(sum(want(:i)), i = 0, 999)])) error stop 3
  end do
  print '(a)', 'ok'
contains
  subroutine update(u, i, j, k)
    integer :: u(-1:, -1:, 0:), i, j, k
    u(i, j, k) = mod(u(i, j, k - 1) + 2 * u(i + 2, j + 2, k) + 3 * u(i - 2, j, k), 1009)
  end subroutine

  subroutine orphaned(sums)
    integer :: sums(0:), i
    !$omp do ordered(1) schedule(static, 5)
    do i = 1, ubound(sums, 1)
      !$omp ordered doacross(sink: i - 1)
      sums(i) = sums(i) + sums(i - 1)
      !$omp ordered doacross(source:)
    end do
  end subroutine
end program
