! flags: -fcheck=bounds
! expect: fail
! stderr: bounds_check.f90:12:\d+: error: subscript 2 of g%u is 4, outside its bounds 0:3
program bounds_check
  implicit none
  type :: grid
    real, allocatable :: u(:, :)
  end type
  type(grid) :: g
  allocate (g%u(2, 0:3))
  g%u(:, 5:4) = 0
  g%u(1, 2:size(g%u, 2)) = 1
end program
