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
contains
  subroutine finish(l)
    type(logged), intent(inout) :: l
    close (l%unit)                             ! error: CLOSE
  end subroutine

  subroutine scoped()
    type(logged) :: l                          ! note: finish
    l%unit = 10
  end subroutine

  subroutine in_common(x)
    real :: x, shared
    common /block/ shared
    x = shared                                 ! error: 'shared' has no copy
  end subroutine

  subroutine given(f, x)
    real, external :: f
    real :: x
    !$omp target map(x)                        ! error: dummy procedure 'f'
    x = f(x)
    !$omp end target
  end subroutine
end module

program main
  use things
  implicit none
  real :: x
  integer :: k
  integer(16) :: huge_count
  character(8) :: text
  !$omp target map(x, k, huge_count, text)
  call scoped()                                ! note: scoped
  call in_common(x)                            ! note: in_common
  call random_number(x)                        ! error: RANDOM_NUMBER
  call system_clock(k)                         ! error: SYSTEM_CLOCK
  write (text, '(i0)') k                       ! error: internal WRITE
  print text, k                                ! error: variable for FMT=
  x = real(huge_count)                         ! error: integer\(16\).*not supported yet
  if (.false. .and. k > 0) call cpu_time(x)
  !$omp end target
end program
