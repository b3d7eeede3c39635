! flags: -fopenmp
! devices: host sim
! expect: pass
! num_teams, num_threads, thread_limit and if decide who runs a region.
program main
  use omp_lib
  implicit none
  integer :: teams(0:2), threads, count
  teams = 0
  !$omp target teams num_teams(3)
  teams(omp_get_team_num()) = omp_get_num_teams()
  !$omp end target teams
  if (any(teams /= 3)) error stop 1
  count = 0
  !$omp parallel num_threads(3) proc_bind(close) reduction(+:count)
  count = count + 1
  !$omp end parallel
  if (count /= 3) error stop 2
  !$omp parallel num_threads(3) if(count < 0)
  threads = omp_get_num_threads()
  !$omp end parallel
  if (threads /= 1) error stop 3
  !$omp target teams num_teams(1) thread_limit(2) map(from: threads)
  !$omp parallel num_threads(5)
  !$omp master
  threads = omp_get_num_threads()
  !$omp end master
  !$omp end parallel
  !$omp end target teams
  if (threads > 2) error stop 4
  !$omp target thread_limit(2) map(from: threads, count)
  count = omp_get_thread_limit()
  threads = crew()
  !$omp end target
  if (threads /= 2 .or. count /= 2 .or. crew() /= 5) error stop 5
  print '(a)', 'ok'
contains
  integer function crew()
    crew = 0
    !$omp parallel num_threads(5) reduction(+:crew)
    crew = crew + 1
    !$omp end parallel
  end function
end program
