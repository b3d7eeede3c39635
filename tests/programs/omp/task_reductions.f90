! flags: -fopenmp
! Taskloops, task reductions, and target regions that are tasks.
module tally
  implicit none
  integer :: nodes
contains
  recursive subroutine walk(depth)
    integer, intent(in) :: depth
    if (depth == 0) return
    !$omp task in_reduction(+: nodes)
    nodes = nodes + 1
    call walk(depth - 1)
    call walk(depth - 1)
    !$omp end task
  end subroutine
end module

program task_reductions
  use tally
  implicit none
  integer :: i, j, s, last, bins(0:3), owner(20), a(100), total
  real, allocatable :: peak(:)

  s = 5; bins = 0; nodes = 0; peak = [0., 0.]; a = 0; total = 0
  !$omp parallel num_threads(3)
  !$omp single
  !$omp taskloop reduction(+: s, bins) reduction(max: peak) lastprivate(last, i)
  do i = 1000, 1, -3
    s = s + i
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    peak = max(peak, [real(i), real(-i)])
    last = i
  end do
  if (s /= 167172 .or. sum(bins) /= 334 .or. last /= 1 .or. i /= -2 .or. any(peak /= [1000., 0.])) error stop 1

  ! Each task has its own j, which tells the tasks apart.
  j = 0
  !$omp taskloop grainsize(strict: 8) firstprivate(j)
  do i = 1, 20
    j = j + 1
    owner(i) = j
  end do
  if (any(owner /= [(mod(i, 8) + 1, i=0, 19)])) error stop 2
  !$omp taskloop simd num_tasks(4) firstprivate(j)
  do i = 1, 20
    owner(i) = j + i
  end do
  if (any(owner /= [(i, i=1, 20)])) error stop 3
  !$omp taskloop
  do i = 1, 0
    error stop 4
  end do

  s = 0
  !$omp taskgroup task_reduction(+: nodes, s)
  call walk(8)
  !$omp task in_reduction(+: s)
  s = s + 1
  !$omp task in_reduction(+: s)
  s = s + 10
  !$omp end task
  !$omp end task
  !$omp target in_reduction(+: s) nowait
  s = s + 100
  !$omp end target
  !$omp end taskgroup
  if (nodes /= 255 .or. s /= 111) error stop 5

  !$omp target enter data map(to: a) nowait depend(out: a)
  do i = 1, 10
    !$omp target nowait depend(inout: a)
    a(i) = i + sum(a(:i))
    !$omp end target
  end do
  !$omp target exit data map(from: a) depend(in: a)
  if (any(a(:10) /= [(2**i - 1, i=1, 10)])) error stop 6
  !$omp end single

  !$omp do reduction(task, +: total)
  do i = 1, 50
    total = total + 1
    !$omp task in_reduction(+: total)
    total = total + i
    !$omp end task
  end do
  !$omp end parallel
  if (total /= 50 + 1275) error stop 7
  print '(a)', 'ok'
end program
