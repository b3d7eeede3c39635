! OpenMP's locks on a GPU. A lock is 0 when it is free. A nestable one holds its owner, and above that its count.
module ferry_gpu_locks
  implicit none
  integer(8), parameter :: one_count = 2_8**40
  interface
    integer function ferry_gpu_thread() bind(c)
    end function
    integer function ferry_gpu_threads() bind(c)
    end function
    integer function ferry_gpu_block() bind(c)
    end function
  end interface
contains
  integer(8) function me()
    me = int(ferry_gpu_block(), 8)*ferry_gpu_threads() + ferry_gpu_thread() + 1
  end function

  ! Takes the lock if it is free, and returns what it held before.
  integer(8) function take(lock) result(held)
    integer(8), intent(inout) :: lock
    integer(8) :: mine
    mine = me() + one_count
    !$omp atomic compare capture seq_cst
    held = lock
    if (lock == 0) lock = mine
    !$omp end atomic
  end function

  subroutine store(lock, value)
    integer(8), intent(inout) :: lock
    integer(8), value :: value
    !$omp atomic write seq_cst
    lock = value
  end subroutine

  subroutine omp_init_lock_with_hint(lock, hint) bind(c)
    integer(8), intent(out) :: lock
    integer, value :: hint
    lock = 0
  end subroutine

  subroutine omp_init_nest_lock_with_hint(lock, hint) bind(c)
    integer(8), intent(out) :: lock
    integer, value :: hint
    lock = 0
  end subroutine
end module

subroutine omp_init_lock(lock)
  integer(8), intent(out) :: lock
  lock = 0
end subroutine

subroutine omp_destroy_lock(lock)
  integer(8), intent(inout) :: lock
end subroutine

logical function omp_test_lock(lock)
  use ferry_gpu_locks
  integer(8), intent(inout) :: lock
  omp_test_lock = take(lock) == 0
end function

subroutine omp_set_lock(lock)
  use ferry_gpu_locks
  integer(8), intent(inout) :: lock
  do while (take(lock) /= 0)
  end do
end subroutine

subroutine omp_unset_lock(lock)
  use ferry_gpu_locks
  integer(8), intent(inout) :: lock
  call store(lock, 0_8)
end subroutine

subroutine omp_init_nest_lock(lock)
  integer(8), intent(out) :: lock
  lock = 0
end subroutine

subroutine omp_destroy_nest_lock(lock)
  integer(8), intent(inout) :: lock
end subroutine

integer function omp_test_nest_lock(lock) result(count)
  use ferry_gpu_locks
  integer(8), intent(inout) :: lock
  integer(8) :: held
  held = take(lock)
  count = merge(1, 0, held == 0)
  if (mod(held, one_count) == me()) then
    count = int(held/one_count) + 1
    call store(lock, held + one_count)
  end if
end function

subroutine omp_set_nest_lock(lock)
  integer(8), intent(inout) :: lock
  integer, external :: omp_test_nest_lock
  do while (omp_test_nest_lock(lock) == 0)
  end do
end subroutine

subroutine omp_unset_nest_lock(lock)
  use ferry_gpu_locks
  integer(8), intent(inout) :: lock
  integer(8) :: held
  held = take(lock)
  call store(lock, merge(0_8, held - one_count, held/one_count == 1))
end subroutine
