! flags: -fopenmp
! env: OMP_CANCELLATION=false
program cancellation_off
  implicit none
  integer :: i, s
  s = 0
  !$omp parallel num_threads(2)
  !$omp cancel parallel
  !$omp do reduction(+: s)
  do i = 1, 10
    !$omp cancel do
    s = s + i
  end do
  !$omp end parallel
  if (s /= 55) error stop 1
  print '(a)', 'ok'
end program
