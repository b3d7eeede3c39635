! flags: -fopenmp
! env: OMP_MAX_ACTIVE_LEVELS=2
! A region asks once who runs it. The constructs inside it get answers of their own.
program steady_inquiries
  use omp_lib
  implicit none
  integer :: outer, seen(0:2), teams(0:2), i

  seen = 0
  !$omp parallel num_threads(2) private(outer, i)
  outer = omp_get_thread_num()
  if (omp_get_level() /= 1 .or. omp_get_num_threads() /= 2 .or. .not. omp_in_parallel()) error stop 1
  !$omp parallel num_threads(omp_get_num_threads() + 1)
  if (omp_get_level() /= 2 .or. omp_get_active_level() /= 2 .or. omp_get_num_threads() /= 3) error stop 2
  !$omp atomic
  seen(omp_get_thread_num()) = seen(omp_get_thread_num()) + 1
  !$omp end parallel
  !$omp target
  if (omp_get_level() /= 0 .or. omp_get_thread_num() /= 0 .or. omp_in_parallel()) error stop 3
  !$omp end target
  do i = 1, 200
    !$omp task
    if (omp_get_thread_num() /= omp_get_ancestor_thread_num(1)) error stop 4
    !$omp end task
  end do
  call spoil(omp_get_thread_num())
  if (omp_get_thread_num() /= outer) error stop 5
  !$omp end parallel
  if (any(seen /= 2)) error stop 6

  teams = 0
  !$omp teams num_teams(3)
  teams(omp_get_team_num()) = omp_get_num_teams()
  !$omp end teams
  if (any(teams /= 3)) error stop 7
  teams = 0
  !$omp teams num_teams(2) thread_limit(3)
  teams(omp_get_team_num()) = omp_get_thread_limit()
  !$omp end teams
  if (any(teams(:1) /= 3)) error stop 8
  teams = 0
  !$omp teams num_teams(1) thread_limit(2)
  !$omp parallel num_threads(2)
  teams(omp_get_thread_num()) = omp_get_thread_limit()
  !$omp end parallel
  !$omp end teams
  if (any(teams(:1) /= 2)) error stop 9
  print '(a)', 'ok'
end program

subroutine spoil(n)
  integer :: n
  n = -1
end subroutine
