! flags: -fopenmp
! Dependences hold, and the construct that makes the tasks is no explicit task, wherever it stands in its region.
program task_parent
  use omp_lib
  implicit none
  integer :: chains(300), i, total, threads
  logical :: explicit

  do threads = 1, 3
    chains = 0
    total = 0
    !$omp parallel num_threads(threads)
    !$omp single
    do i = 1, 1500
      !$omp task depend(inout: chains(mod(i, 300) + 1))
      chains(mod(i, 300) + 1) = 2 * chains(mod(i, 300) + 1) + (i - 1) / 300
      !$omp end task
      !$omp task depend(mutexinoutset: total)
      total = total + i
      !$omp end task
    end do
    !$omp end single
    !$omp end parallel
    if (any(chains /= 26) .or. total /= 1125750) error stop 1

    explicit = .true.
    !$omp parallel masked num_threads(threads)
    !$omp task depend(out: total)
    total = 1
    !$omp end task
    explicit = omp_in_explicit_task()
    !$omp end parallel masked
    if (explicit .or. total /= 1) error stop 2

    ! The tasks of two constructs are siblings.
    !$omp parallel num_threads(threads)
    !$omp masked
    !$omp task depend(out: total)
    call dawdle()
    total = 5
    !$omp end task
    !$omp end masked
    !$omp masked
    !$omp task depend(inout: total)
    total = 2 * total
    !$omp end task
    !$omp end masked
    !$omp end parallel
    if (total /= 10) error stop 3

    ! So are those that a pure procedure makes.
    !$omp parallel num_threads(threads)
    !$omp masked
    call set_slowly(total)
    !$omp end masked
    !$omp masked
    !$omp task depend(inout: total)
    total = 2 * total
    !$omp end task
    !$omp end masked
    !$omp end parallel
    if (total /= 32) error stop 4
  end do
  print '(a)', 'ok'
contains
  pure subroutine set_slowly(x)
    integer, intent(inout) :: x
    integer :: k
    real(8) :: series
    !$omp task depend(out: x) shared(x)
    series = 0
    do k = 1, 10000000
      series = series + 1d0 / k
    end do
    x = int(series)
    !$omp end task
  end subroutine

  subroutine dawdle()
    real(8) :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 0.01d0)
    end do
  end subroutine
end program
