! flags: -fopenmp
! env: OMP_CANCELLATION=true
! Each construct here ends only if it is cancelled.
program cancellation
  implicit none
  integer :: i, round, s, reached, after
  integer(8) :: k

  after = 0
  !$omp parallel num_threads(3) private(round)
  !$omp do
  do k = 1, huge(k) - 10
    !$omp cancel do if(k == 5)
  end do
  do round = 1, 20
    !$omp do schedule(dynamic)
    do i = 1, 100
      !$omp cancel do
      error stop 1
    end do
  end do
  !$omp sections
  !$omp cancel sections
  error stop 2
  !$omp section
  do
    !$omp cancellation point sections
  end do
  !$omp end sections
  !$omp do reduction(+: after)
  do i = 1, 100
    !$omp cancel do if(i < 0)
    after = after + 1
  end do
  !$omp end parallel
  if (after /= 100) error stop 3

  s = 0; reached = 0
  !$omp parallel num_threads(3)
  block
    use omp_lib
    !$omp barrier
    !$omp cancel parallel if(omp_get_thread_num() == 0)
    !$omp do reduction(+: s)
    do i = 1, 10
      s = s + 1
    end do
    reached = 1
  end block
  if (reached /= 0) error stop 4

  !$omp parallel num_threads(2)
  !$omp single
  !$omp taskgroup
  !$omp task
  !$omp cancel taskgroup
  error stop 5
  !$omp end task
  !$omp taskwait
  !$omp taskloop nogroup
  do i = 1, 4
    do
      !$omp cancellation point taskgroup
    end do
  end do
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  print '(a)', 'ok'
end program
