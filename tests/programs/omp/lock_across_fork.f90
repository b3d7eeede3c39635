! flags: -fopenmp
! A child process can use a lock that its parent held, though another thread of the parent had long been waiting for it.
program lock_across_fork
  use omp_lib
  implicit none
  interface
    integer function fork() bind(c)
    end function
    integer function wait(status) bind(c)
      integer :: status
    end function
    subroutine usleep(microseconds) bind(c)
      integer, value :: microseconds
    end subroutine
    subroutine leave(status) bind(c, name='_exit')
      integer, value :: status
    end subroutine
  end interface
  integer(omp_lock_kind) :: lock
  integer :: child, status

  call omp_init_lock(lock)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) call omp_set_lock(lock)
  !$omp barrier
  if (omp_get_thread_num() == 0) then
    call usleep(200000)
    child = fork()
    call omp_unset_lock(lock)
    if (child == 0) call leave(merge(0, 1, omp_test_lock(lock)))
  else
    call omp_set_lock(lock)
    call omp_unset_lock(lock)
  end if
  !$omp end parallel
  if (wait(status) /= child) error stop 1
  if (status /= 0) error stop 2
  print '(a)', 'ok'
end program
