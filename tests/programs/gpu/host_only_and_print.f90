! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: pass
! The body of a device_type(host) procedure is not checked.
! List-directed PRINT and ERROR STOP are allowed on the device, and the output comes before the host's.
module archive
  implicit none
contains
  real(8) function through_file(x)
    real(8), intent(in) :: x
    !$omp declare target enter(through_file) device_type(host)
    real(16) :: wide
    integer :: u
    open(newunit=u, status='scratch', form='unformatted')
    write(u) x*3.0_16
    rewind(u)
    read(u) wide
    close(u)
    through_file = real(wide, 8)
  end function
  subroutine announce(k, x)
    integer, intent(in) :: k
    real(8), intent(in) :: x
    if (k < 0) error stop 1
    print *, 'step', k, x, k > 0
  end subroutine
end module

program host_only_and_print
  use archive
  implicit none
  real(8) :: x
  x = through_file(2d0)
  !$omp target map(tofrom: x)
  call announce(1, x)
  x = x + 1
  write(*, *) 'done', x
  !$omp end target
  if (through_file(x) /= 21) error stop 2
  print '(a)', 'ok'
end program
