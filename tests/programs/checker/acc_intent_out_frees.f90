! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
program main
  real, allocatable :: a(:)
  allocate (a(4), source=0.0)
  !$acc enter data copyin(a)
  call renew(a) ! report: freed-while-mapped
contains
  subroutine renew(x)
    real, allocatable, intent(out) :: x(:)
    allocate (x(8))
  end subroutine
end program
