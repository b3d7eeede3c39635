! flags: -fopenmp
! Nobody passes a barrier early, whether all come at once or one is very late, and whatever the size of the team.
program barriers
  use omp_lib
  implicit none
  integer, parameter :: rounds = 3000
  integer :: size, round, me, marks(0:7), inner(0:1, 0:1), wrong, outer
  real(8) :: start

  do size = 1, 6
    wrong = 0
    !$omp parallel num_threads(size) private(round, me, start) reduction(+: wrong)
    me = omp_get_thread_num()
    do round = 1, rounds
      ! The delays lie on both sides of the time for which a thread spins.
      start = omp_get_wtime()
      do while (mod(round, 3) == 0 .and. mod(round / 3, size) == me .and. omp_get_wtime() < start + mod(round, 40) * 2d-7)
      end do
      marks(me) = round
      !$omp barrier
      if (any(marks(:omp_get_num_threads() - 1) /= round)) wrong = wrong + 1
      !$omp barrier
    end do
    !$omp end parallel
    if (wrong /= 0) error stop 1
  end do

  ! Each inner team has barriers of its own.
  call omp_set_max_active_levels(2)
  !$omp parallel num_threads(2) private(outer) reduction(+: wrong)
  outer = omp_get_thread_num()
  !$omp parallel num_threads(2) private(round) reduction(+: wrong)
  do round = 1, 100 + 200 * outer
    inner(omp_get_thread_num(), outer) = round
    !$omp barrier
    if (any(inner(:omp_get_num_threads() - 1, outer) /= round)) wrong = wrong + 1
    !$omp barrier
  end do
  !$omp end parallel
  !$omp barrier
  if (any(inner(0, :) /= [100, 300])) wrong = wrong + 1
  !$omp end parallel
  if (wrong /= 0) error stop 2

  ! A barrier completes the tasks that a callee has made.
  marks = 0
  !$omp parallel num_threads(2) private(round) reduction(+: wrong)
  do round = 1, 200
    call mark_later(omp_get_thread_num(), round)
    !$omp barrier
    if (any(marks(:1) /= round)) wrong = wrong + 1
    !$omp barrier
  end do
  !$omp end parallel
  if (wrong /= 0) error stop 3
  !$omp parallel num_threads(2) private(round, me) reduction(+: wrong)
  me = omp_get_thread_num()
  do round = 1, 200
    call set_later(marks(me), -round)
    !$omp barrier
    if (any(marks(:1) /= -round)) wrong = wrong + 1
    !$omp barrier
  end do
  !$omp end parallel
  if (wrong /= 0) error stop 4
  print '(a)', 'ok'
contains
  pure subroutine set_later(place, mark)
    integer, intent(inout) :: place
    integer, value :: mark
    !$omp task shared(place)
    place = mark
    !$omp end task
  end subroutine

  subroutine mark_later(which, mark)
    integer, value :: which, mark
    !$omp task
    marks(which) = mark
    !$omp end task
  end subroutine
end program
