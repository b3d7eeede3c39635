! flags: -fopenmp
! devices: host sim
! Teams and target regions are not parallel regions, and they hide those around them.
program levels
  use omp_lib
  implicit none
  integer :: i, seen(3, 4), most

  !$omp target teams distribute num_teams(2) map(from: seen)
  do i = 1, 4
    seen(:, i) = [omp_get_level(), omp_get_active_level(), merge(1, 0, omp_in_parallel())]
  end do
  if (any(seen(:, :4) /= 0)) error stop 1

  if (omp_get_ancestor_thread_num(0) /= 0 .or. omp_get_team_size(0) /= 1 .or. omp_get_team_size(-1) /= -1) error stop 5
  !$omp parallel num_threads(2)
  !$omp masked filter(1)
  if (omp_get_level() /= 1 .or. omp_get_team_size(1) /= 2 .or. omp_get_ancestor_thread_num(1) /= 1) error stop 2
  !$omp target parallel map(from: seen(:, 1)) num_threads(1)
  seen(:, 1) = [omp_get_level(), omp_get_ancestor_thread_num(1), omp_get_team_size(2)]
  !$omp end target parallel
  !$omp end masked
  !$omp end parallel
  if (any(seen(:, 1) /= [1, 0, -1])) error stop 3

  i = 1
  !$omp target parallel num_threads(i) map(from: most)
  most = omp_get_thread_limit()
  !$omp end target parallel
  if (most /= 1024) error stop 4
  print '(a)', 'ok'
end program
