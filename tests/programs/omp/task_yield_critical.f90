! flags: -fopenmp
! A tied task that yields in a critical section is not interrupted by a sibling, even if it ran at once.
program task_yield_critical
  implicit none
  integer :: i, done
  done = 0
  !$omp parallel num_threads(2)
  !$omp single
  do i = 1, 2000
    !$omp task shared(done) if (mod(i, 10) /= 0)
    !$omp critical
    !$omp taskyield
    done = done + 1
    !$omp end critical
    !$omp end task
  end do
  !$omp end single
  !$omp end parallel
  if (done /= 2000) error stop 1
  print *, 'ok'
end program
