! flags: -fopenmp
! Each lock of an array is free when it is made, and apart from the rest, even if the first is held meanwhile.
program many_locks
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer(omp_lock_kind) :: locks(n)
  integer :: counts(n), i, life

  do life = 1, 2
    locks = -1
    call omp_init_lock(locks(1))
    call omp_set_lock(locks(1))
    !$omp parallel do num_threads(3)
    do i = 2, n
      if (mod(i + life, 7) == 0) then
        call omp_init_lock_with_hint(locks(i), omp_sync_hint_contended)
      else
        call omp_init_lock(locks(i))
      end if
      if (.not. omp_test_lock(locks(i))) error stop 1
      call omp_unset_lock(locks(i))
    end do
    call omp_unset_lock(locks(1))
    counts = 0
    !$omp parallel do num_threads(3)
    do i = 1, 200 * n
      call omp_set_lock(locks(mod(i, n) + 1))
      counts(mod(i, n) + 1) = counts(mod(i, n) + 1) + 1
      call omp_unset_lock(locks(mod(i, n) + 1))
    end do
    if (any(counts /= 200)) error stop 2
    do i = 1, n
      call omp_destroy_lock(locks(i))
    end do
  end do
  print '(a)', 'ok'
end program
