! flags: -fopenacc --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! Parallel, kernels and serial are all device code,
! with no routine directive needed. The rest of a data region is host code.
module cells
  implicit none
contains
  subroutine relax(x)
    real, intent(inout) :: x
    x = x/2
    if (x < 0) call complain(x)          ! note
  end subroutine
  subroutine complain(x)
    real, intent(in) :: x
    write(31, *) x                       ! error: write
  end subroutine
  real function sharpened(x)
    real, intent(in) :: x
    sharpened = real(real(x, 10)**3)     ! error: real\(10\)
  end function
  subroutine configure(k)
    integer, intent(out) :: k
    call get_environment_variable('CELLS', length=k)   ! error: get_environment_variable
  end subroutine
  subroutine checkpoint(x)
    real, intent(in) :: x(:)
    write(31, *) x
  end subroutine
end module

program error_chain_acc
  use cells
  implicit none
  real :: x(32)
  integer :: i, k
  x = 1
  !$acc data copy(x)
  call checkpoint(x)
  !$acc parallel loop
  do i = 1, 32
    call relax(x(i))                     ! note
  end do
  !$acc kernels
  do i = 1, 32
    x(i) = sharpened(x(i))               ! note
  end do
  !$acc end kernels
  !$acc serial copyout(k)
  call configure(k)                      ! note
  !$acc end serial
  !$acc end data
end program
