! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! The walk ends on cycles. An operation reached from two
! regions and along endless chains gets one error, with the notes of the shortest chain.
module trees
  implicit none
contains
  recursive subroutine left(depth, q)
    integer, intent(in) :: depth
    real(16), intent(inout) :: q
    if (depth > 8) call left(depth - 2, q)
    if (depth > 0) call right(depth - 1, q)    ! note
  end subroutine
  recursive subroutine right(depth, q)
    integer, intent(in) :: depth
    real(16), intent(inout) :: q
    if (depth > 0) call left(depth - 1, q)
    q = q*q                                    ! error: real\(16\)
  end subroutine
  subroutine detour(q)
    real(16), intent(inout) :: q
    call left(3, q)
  end subroutine
  ! A cycle that only the host enters.
  recursive subroutine ping(depth, q)
    integer, intent(in) :: depth
    real(16), intent(inout) :: q
    q = q + 1
    if (depth > 0) call pong(depth - 1, q)
  end subroutine
  recursive subroutine pong(depth, q)
    integer, intent(in) :: depth
    real(16), intent(inout) :: q
    call ping(depth, q)
    call left(depth, q)
  end subroutine
end module

program error_recursion
  use trees
  implicit none
  real(16) :: q
  q = 1
  call ping(2, q)
  !$omp target map(tofrom: q)
  call detour(q)
  !$omp end target
  !$omp target map(tofrom: q)
  call left(5, q)                              ! note
  !$omp end target
end program
