! flags: -fopenmp
! env: OMP_NUM_THREADS=4
! Threads do not race on a scalar that no clause names and each iteration sets first.
program unlisted_scratch
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), i, j, steps, offset
  steps = -1
  offset = 5
  !$omp target teams distribute parallel do num_threads(4)
  do i = 1, n
    steps = offset
    do j = 1, mod(i, 200)
      steps = steps + 1
    end do
    a(i) = steps
  end do
  if (any(a /= [(5 + mod(i, 200), i=1, n)]) .or. steps /= -1) error stop 1
  print '(a)', 'ok'
end program
