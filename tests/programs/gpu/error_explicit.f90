! flags: -fopenmp -fopenacc --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! A procedure marked for the device is checked
! though nothing calls it. A call from device code to a device_type(host) procedure is an error at the call.
module library
  implicit none
contains
  subroutine marked(q)
    real(16), intent(inout) :: q
    !$omp declare target
    q = -q                                     ! error: real\(16\)
    call helper(3)                             ! note
  end subroutine
  subroutine helper(k)
    integer, intent(in) :: k
    write(50, *) k                             ! error: write
  end subroutine
  subroutine device_only(e)
    real(10), intent(inout) :: e
    !$omp declare target enter(device_only) device_type(nohost)
    e = e + 1                                  ! error: real\(10\)
  end subroutine
  subroutine sequential(k)
    integer, intent(out) :: k
    !$acc routine seq
    read(50, *) k                              ! error: read
  end subroutine
  subroutine bookkeeping(q)
    real(16), intent(inout) :: q
    !$omp declare target enter(bookkeeping) device_type(host)
    q = q*q
  end subroutine
  subroutine unmarked(q)
    real(16), intent(inout) :: q
    q = q/3
  end subroutine
end module

program error_explicit
  use library
  implicit none
  real(16) :: q
  q = 2
  call bookkeeping(q)
  !$omp target map(tofrom: q)
  call bookkeeping(q)                          ! error: bookkeeping
  !$omp end target
end program
