! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! A call through a dummy procedure is not taken for one of unchecked code.
program main
  integer :: a(4)
  a = 0
  !$acc data copyin(a)
  call twice(turn)
  !$acc end data
contains
  subroutine twice(f)
    external f
    call f()
    call f()
  end subroutine
  subroutine turn()
    a(1) = a(2) ! report: stale-host-read
    !$acc kernels
    a(2) = 1
    !$acc end kernels
  end subroutine
end program
