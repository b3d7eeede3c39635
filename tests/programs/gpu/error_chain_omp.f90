! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! A chain of three calls with no declare target, ending in
! an external procedure defined later in the file. One error, and a note at each call.
module orbits
  implicit none
contains
  subroutine advance(x)
    real(8), intent(inout) :: x
    x = damped(x)
    x = x + drift(x)                     ! note
  end subroutine
  real(8) function damped(x)
    real(8), intent(in) :: x
    damped = x/2
  end function
  real(8) function drift(x)
    real(8), intent(in) :: x
    external :: correct
    drift = x
    call correct(drift)                  ! note
  end function
  subroutine summary(x)
    real(8), intent(in) :: x(:)
    print *, sum(real(x, 16)), drift(x(1))
  end subroutine
end module

program error_chain_omp
  use orbits
  implicit none
  real(8) :: x(32)
  integer :: i
  x = 1
  call advance(x(1))
  !$omp target teams distribute parallel do map(tofrom: x)
  do i = 1, 32
    call advance(x(i))                   ! note
  end do
  call summary(x)
end program

subroutine correct(x)
  implicit none
  real(8), intent(inout) :: x
  real(16) :: wide
  wide = 0.1_16
  x = real(wide, 8)                      ! error: real\(16\)
end subroutine
