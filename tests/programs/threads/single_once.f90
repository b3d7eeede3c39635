! flags: -fopenmp
! Each meeting of a single construct runs once, however far apart the threads are.
module counting
  implicit none
  integer, parameter :: meetings = 2000
contains
  subroutine orphaned(runs)
    integer, intent(inout) :: runs
    !$omp single
    !$omp atomic
    runs = runs + 1
    !$omp end single nowait
  end subroutine

  subroutine meet(threads)
    integer, intent(in) :: threads
    integer :: runs(3, meetings), i, chosen
    runs = 0
    !$omp parallel num_threads(threads) private(chosen)
    do i = 1, meetings
      !$omp single
      !$omp atomic
      runs(1, i) = runs(1, i) + 1
      !$omp end single nowait
      call orphaned(runs(2, i))
      if (mod(i, 500) /= 0) cycle
      !$omp single
      runs(3, i) = runs(3, i) + 1
      chosen = i
      !$omp end single copyprivate(chosen)
      if (chosen /= i) error stop 1
    end do
    !$omp end parallel
    if (any(runs(1:2, :) /= 1)) error stop 2
    if (any(runs(3, 500::500) /= 1) .or. sum(runs(3, :)) /= meetings/500) error stop 3
  end subroutine
end module

program single_once
  use omp_lib
  use counting
  implicit none
  integer :: threads, runs
  do threads = 1, 5
    call meet(threads)
  end do

  call omp_set_max_active_levels(2)
  !$omp parallel num_threads(2)
  call meet(3)
  !$omp end parallel

  runs = 0
  call orphaned(runs)
  !$omp parallel num_threads(3)
  !$omp parallel num_threads(1)
  call orphaned(runs)
  !$omp end parallel
  !$omp end parallel
  if (runs /= 4) error stop 4

  runs = 0
  !$omp target teams num_teams(2) map(runs)
  !$omp parallel num_threads(2)
  !$omp single
  !$omp atomic
  runs = runs + 6/omp_get_num_teams()
  !$omp end single
  !$omp end parallel
  !$omp end target teams
  if (runs /= 6) error stop 5
  print '(a)', 'ok'
end program
