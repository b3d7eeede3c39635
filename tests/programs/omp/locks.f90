! flags: -fopenmp
! Locks exclude with more threads than cores, outlast long waits, and starve nobody.
program locks
  use omp_lib
  implicit none
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  integer :: counts(3), i, depth
  logical :: finished

  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  counts = 0
  !$omp parallel do num_threads(12)
  do i = 1, 60000
    call omp_set_lock(lock)
    counts(1) = counts(1) + 1
    call omp_unset_lock(lock)
    call omp_set_nest_lock(nest)
    call omp_set_nest_lock(nest)
    call omp_unset_nest_lock(nest)
    counts(2) = counts(2) + 1
    call omp_unset_nest_lock(nest)
    !$omp critical
    counts(3) = counts(3) + 1
    !$omp end critical
  end do
  if (any(counts /= 60000)) error stop 1

  ! The first thread takes the lock again at once, until both others have had it.
  counts = 0
  !$omp parallel num_threads(3) private(finished)
  if (omp_get_thread_num() == 0) call omp_set_lock(lock)
  !$omp barrier
  if (omp_get_thread_num() == 0) then
    finished = .false.
    do while (.not. finished)
      call hold(0.03d0)
      call omp_unset_lock(lock)
      call omp_set_lock(lock)
      finished = counts(1) == 2
    end do
  else
    call omp_set_lock(lock)
    counts(1) = counts(1) + 1
  end if
  call omp_unset_lock(lock)
  !$omp end parallel
  if (.not. omp_test_lock(lock)) error stop 2
  !$omp parallel num_threads(2)
  if (omp_test_lock(lock)) error stop 3
  !$omp end parallel
  call omp_unset_lock(lock)

  if (omp_test_nest_lock(nest) /= 1) error stop 4
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) depth = omp_test_nest_lock(nest)
  !$omp end parallel
  if (depth /= 0) error stop 5
  if (omp_test_nest_lock(nest) /= 2) error stop 6
  call omp_unset_nest_lock(nest)
  call omp_unset_nest_lock(nest)
  call omp_destroy_lock(lock)
  call omp_destroy_nest_lock(nest)
  print '(a)', 'ok'
contains
  subroutine hold(seconds)
    real(8), intent(in) :: seconds
    real(8) :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + seconds)
    end do
  end subroutine
end program
