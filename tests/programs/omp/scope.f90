! flags: -fopenmp
! devices: host sim
! expect: pass
! scope privatizes and reduces among the threads that meet it.
program main
  implicit none
  integer :: total, mine
  total = 0; mine = 1
  !$omp parallel num_threads(3)
  !$omp scope firstprivate(mine) reduction(+:total)
  mine = mine + 1
  total = total + mine
  !$omp end scope
  !$omp nothing
  if (total /= 6) error stop 1
  !$omp end parallel
  if (mine /= 1) error stop 2
  print '(a)', 'ok'
end program
