! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! stderr: the host reads g\(2\)%p\(3\), but
program main
  type point
    character :: tag
    real(8) :: x
  end type
  type grid
    type(point) :: p(4)
  end type
  type(grid) :: g(2)
  type(point) :: q
  g = grid(point('a', 0))
  !$acc data copyin(g)
  !$acc serial
  g(2)%p(3)%x = 1
  !$acc end serial
  q = g(2)%p(2)
  q = g(2)%p(3) ! report: stale-host-read
  !$acc end data
end program
