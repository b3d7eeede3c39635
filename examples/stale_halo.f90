! A boundary that the host sets and the device never hears of. On shared memory the answer is
! right, and on a GPU it is wrong with no message. The checker says where and why:
!
!   ferry -fopenacc -fsanitize=offload stale_halo.f90 -o stale_halo && ./stale_halo
!
! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: fail
! stderr: reads grid%u\(0,1\), but the host has a newer value \[stale-device-read\]
module heat
  implicit none
  type :: mesh
    real, allocatable :: u(:, :), next(:, :)
  end type
contains
  subroutine relax(grid, n)
    type(mesh), intent(inout) :: grid
    integer, intent(in) :: n
    integer :: i, j
    !$acc parallel loop collapse(2) present(grid)
    do j = 1, n
      do i = 1, n
        grid%next(i, j) = (grid%u(i-1, j) + grid%u(i+1, j))/2
      end do
    end do
  end subroutine
end module

program stale_halo
  use heat
  implicit none
  integer, parameter :: n = 32
  type(mesh) :: grid

  allocate (grid%u(0:n+1, n), grid%next(n, n), source=0.0)
  !$acc data copyin(grid, grid%u) copyout(grid%next)
  grid%u(0, :) = 100
  call relax(grid, n)
  !$acc end data
  print '(a,f5.1)', 'Next to the hot wall: ', grid%next(1, 1)
end program
