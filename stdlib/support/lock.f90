! Makes a lock that names no hint a test-and-set lock. libomp's default is a queue, which is ten times as slow under contention.
subroutine omp_init_lock(lock)
  use omp_lib, only: omp_init_lock_with_hint, omp_lock_kind, omp_sync_hint_uncontended
  implicit none
  integer(omp_lock_kind), intent(out) :: lock
  call omp_init_lock_with_hint(lock, omp_sync_hint_uncontended)
end subroutine
