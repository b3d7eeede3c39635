! flags: -fopenmp
! devices: host sim
! Calls whose callees may not suit their region get a warning.
program unseen_callees
  use omp_lib
  implicit none
  interface
    subroutine getpid() bind(c)
    end subroutine
    subroutine sync()
    end subroutine
  end interface
  integer :: n
  logical, parameter :: never = .false.

  n = 0
  !$omp parallel
  call count_up()
  call meet() ! warning: if 'meet' has a barrier
  !$omp cancel parallel if(omp_get_thread_num() < 0)
  !$omp end parallel

  !$omp target
  call getpid()
  if (never) call sync() ! warning: 'sync' is not declared as a device routine
  !$omp end target
  if (n == 0) error stop 1
  print '(a)', 'ok'
contains
  subroutine count_up()
    !$omp atomic
    n = n + 1
  end subroutine

  subroutine meet()
    !$omp barrier
  end subroutine
end program
