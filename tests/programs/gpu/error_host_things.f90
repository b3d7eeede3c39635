! flags: -fopenmp --offload-arch=sm_90
! expect: compile-error
! What only the host has is refused where device code uses it, also in a finalizer that no statement names.
module things
  implicit none
  type :: logged
    integer :: unit = 9
  contains
    final :: finish
  end type
  real :: own
  !$omp threadprivate(own)
  real, allocatable :: list(:)
contains
  subroutine finish(l)
    type(logged), intent(inout) :: l
    close (l%unit)                             ! error: CLOSE
  end subroutine

  subroutine scoped()
    type(logged) :: l                          ! note: finish
    l%unit = 10
  end subroutine

  subroutine per_thread(x)
    real :: x
    x = own                                    ! error: 'own' is threadprivate
  end subroutine

  subroutine reset()
    deallocate (list)                          ! error: 'list' is allocated or pointed here
  end subroutine
end module

program main
  use things
  implicit none
  real :: x
  integer :: k
  character(8) :: text
  !$omp target map(x, k, text)
  call scoped()                                ! note: scoped
  call per_thread(x)                           ! note: per_thread
  call reset()                                 ! note: reset
  call random_number(x)                        ! error: RANDOM_NUMBER
  call system_clock(k)                         ! error: SYSTEM_CLOCK
  write (text, '(i0)') k                       ! error: internal WRITE
  print text, k                                ! error: variable for FMT=
  if (.false. .and. k > 0) call cpu_time(x)
  !$omp end target
end program
