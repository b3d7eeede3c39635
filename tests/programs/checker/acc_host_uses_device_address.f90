! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  real :: a(10)
  a = 1
  !$acc data copy(a)
  !$acc host_data use_device(a)
  call clear(a)
  !$acc end host_data
  !$acc end data
contains
  subroutine clear(x)
    real :: x(10)
    x = 0 ! report: unmapped-access
  end subroutine
end program
