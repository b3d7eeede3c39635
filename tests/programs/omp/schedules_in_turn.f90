! flags: -fopenmp
! Loops with every kind of schedule follow each other, with and without barriers, in a region and in its callees.
module shared_loops
  use omp_lib
  implicit none
  integer, parameter :: n = 103
  integer :: runs(n), owner(n), sequence(n), length
contains
  subroutine visit(i)
    integer, intent(in) :: i
    !$omp atomic
    runs(i) = runs(i) + 1
  end subroutine

  ! Visits each of the first m iterations five times.
  subroutine orphans(m, chunk)
    integer, intent(in) :: m, chunk
    integer :: i
    !$omp do schedule(dynamic, chunk)
    do i = 1, m
      call visit(i)
    end do
    !$omp end do nowait
    !$omp do schedule(dynamic, 2)
    do i = m, 1, -1
      call visit(i)
    end do
    !$omp do schedule(guided)
    do i = 1, m
      call visit(i)
    end do
    !$omp end do nowait
    !$omp do schedule(runtime)
    do i = 1, m
      call visit(i)
    end do
    !$omp end do nowait
    !$omp do schedule(runtime)
    do i = 1, m
      call visit(i)
    end do
  end subroutine

  subroutine nested(m)
    integer, intent(in) :: m
    !$omp parallel num_threads(2)
    call orphans(m, 3)
    !$omp end parallel
  end subroutine

  subroutine in_one_region(threads)
    integer, intent(in) :: threads
    integer :: round, i, m, last
    runs = 0
    !$omp parallel num_threads(threads) private(m)
    do round = 0, 11
      m = merge(n, round/2, mod(round, 2) == 0)
      call orphans(m, 1 + 20*round)
      !$omp masked
      call nested(m)
      !$omp end masked
      !$omp do schedule(runtime) lastprivate(last)
      do i = 1, m
        call visit(i)
        last = i
      end do
      !$omp single
      if (m > 0 .and. last /= m .or. any(runs(:m) /= 11) .or. any(runs(m + 1:) /= 0)) error stop 1
      runs = 0
      length = 0
      !$omp end single
      !$omp do schedule(runtime) ordered
      do i = 1, m
        if (mod(i, 3) == 0) cycle
        !$omp ordered
        length = length + 1
        sequence(length) = i
        !$omp end ordered
      end do
      !$omp single
      if (length /= m - m/3 .or. any(sequence(:length) /= [(i + (i - 1)/2, i = 1, length)])) error stop 2
      !$omp end single
    end do
    !$omp end parallel
  end subroutine

  subroutine static_by_the_environment(chunk)
    integer, intent(in) :: chunk
    integer :: i
    call omp_set_schedule(omp_sched_static, chunk)
    !$omp parallel num_threads(4)
    !$omp do schedule(runtime)
    do i = 1, n
      owner(i) = omp_get_thread_num()
    end do
    !$omp end parallel
    if (any(owner /= [(mod((i - 1)/merge(chunk, 26, chunk > 0), 4), i = 1, n)])) error stop 3
  end subroutine
end module

program schedules_in_turn
  use shared_loops
  implicit none
  integer(omp_sched_kind), parameter :: kinds(*) = [omp_sched_static, omp_sched_dynamic, omp_sched_guided, omp_sched_auto]
  integer :: k, chunk
  call omp_set_max_active_levels(2)
  do k = 1, size(kinds)
    do chunk = 0, 7, 7
      call omp_set_schedule(kinds(k), chunk)
      call in_one_region(1)
      call in_one_region(3)
    end do
  end do
  call static_by_the_environment(0)
  call static_by_the_environment(5)
  runs = 0
  call orphans(n, 4)
  if (any(runs /= 5)) error stop 4
  print '(a)', 'ok'
end program
