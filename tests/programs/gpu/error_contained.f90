! flags: -fopenacc --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! Internal procedures are device code only when called from it,
! and two with one name are told apart. A branch that only the optimizer could remove still counts.
module filters
  implicit none
contains
  subroutine smooth(x)
    real(8), intent(inout) :: x
    logical :: careful
    careful = .false.
    if (careful) call polish                   ! note
  contains
    subroutine polish
      x = real(x/0.3_16, 8)                    ! error: real\(16\)
    end subroutine
    subroutine dump
      write(40, *) x
    end subroutine
  end subroutine
  subroutine finish(x)
    real(8), intent(inout) :: x
    call polish
  contains
    subroutine polish
      x = real(x/0.7_16, 8)
    end subroutine
  end subroutine
end module

program error_contained
  use filters
  implicit none
  real(8) :: x(16)
  integer :: i
  x = 1
  !$acc parallel loop copy(x)
  do i = 1, 16
    call visit(x(i))                           ! note
  end do
  call finish(x(1))
  call dump
contains
  subroutine visit(y)
    real(8), intent(inout) :: y
    call smooth(y)                             ! note
  end subroutine
  subroutine dump
    write(40, *) x
  end subroutine
end program
