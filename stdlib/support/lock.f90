! OpenMP's simple locks. Each is libomp's, and goes there if the runtime's quick path declines it.
module ferry_locks
  use omp_lib, only: omp_lock_kind
  implicit none
  abstract interface
    integer function attempt(lock) bind(c)
      import
      integer(omp_lock_kind), intent(inout) :: lock
    end function
    subroutine action(lock) bind(c)
      import
      integer(omp_lock_kind), intent(inout) :: lock
    end subroutine
  end interface
  procedure(attempt), bind(c) :: ferry_critical_enter, ferry_critical_leave, ferry_critical_try
  procedure(action), bind(c, name='omp_set_lock') :: set_in_libomp
  procedure(action), bind(c, name='omp_unset_lock') :: unset_in_libomp
  procedure(attempt), bind(c, name='omp_test_lock') :: test_in_libomp
end module

! Makes a lock that names no hint a test-and-set lock. libomp's default is a queue, which is ten times as slow under contention.
subroutine omp_init_lock(lock)
  use omp_lib, only: omp_init_lock_with_hint, omp_lock_kind, omp_sync_hint_uncontended
  implicit none
  integer(omp_lock_kind), intent(out) :: lock
  call omp_init_lock_with_hint(lock, omp_sync_hint_uncontended)
end subroutine

subroutine omp_set_lock(lock)
  use ferry_locks
  implicit none
  integer(omp_lock_kind), intent(inout) :: lock
  if (ferry_critical_enter(lock) == 0) call set_in_libomp(lock)
end subroutine

subroutine omp_unset_lock(lock)
  use ferry_locks
  implicit none
  integer(omp_lock_kind), intent(inout) :: lock
  if (ferry_critical_leave(lock) == 0) call unset_in_libomp(lock)
end subroutine

logical function omp_test_lock(lock)
  use ferry_locks
  implicit none
  integer(omp_lock_kind), intent(inout) :: lock
  integer :: answer
  answer = ferry_critical_try(lock)
  if (answer < 0) answer = test_in_libomp(lock)
  omp_test_lock = answer /= 0
end function
