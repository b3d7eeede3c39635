! flags: -fopenmp
! Teams take their chunks in turn, even if their threads share the loop too.
program team_chunks
  use omp_lib
  implicit none
  integer :: team(42), i, last
  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 4) schedule(dynamic) lastprivate(last)
  do i = 1, 42
    team(i) = omp_get_team_num()
    last = i
  end do
  if (any(team /= [(mod(i/4, 2), i=0, 41)]) .or. last /= 42) error stop 1
  print '(a)', 'ok'
end program
