! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! A component is freed with its record, at the END statement.
subroutine work()
  type box
    real, allocatable :: x(:)
  end type
  type(box) :: b
  allocate (b%x(10), source=1.0)
  !$acc enter data copyin(b%x)
end subroutine ! report: freed-while-mapped
program main
  call work() ! note: work was called from here
end program
