! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! The contiguous copy of a row is as stale as the row, but only using it is a fault.
program main
  integer :: a(4, 4)
  a = 0
  !$acc data copyin(a)
  !$acc kernels
  a(2, 3) = 1
  !$acc end kernels
  call show(a(2, :), 1)
  call show(a(2, :), 3) ! note: show was called from here
  !$acc end data
contains
  subroutine show(row, i)
    integer :: row(4), i
    print *, row(i) ! report: stale-host-read
  end subroutine
end program
