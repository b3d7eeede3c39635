! flags: -fopenmp -ftrapv
! env: OMP_NUM_THREADS=3
! What is worked out ahead for a kernel does no harm if the kernel does not run.
module kernels
  implicit none
  type grid
    integer, allocatable :: u(:, :)
  end type
  integer :: a(16384, 400) = 0
contains
  subroutine step(on, most, rows, g)
    logical :: on
    integer :: most, rows, j
    type(grid) :: g

    !$omp parallel do
    do j = 1, 400
      a(1, j) = a(1, j) + 1
    end do
    if (on) then
      !$omp parallel do
      do j = 1, most + 1
        a(1, j) = 0
      end do
      !$omp parallel do
      do j = 1, rows
        a(1, j) = g%u(1, j)
      end do
    end if
    !$omp parallel do
    do j = 1, 400
      a(1, j) = 3*a(1, j)
    end do
  end subroutine
end module

program pipeline_not_taken
  use kernels
  implicit none
  integer, allocatable :: rows
  type(grid), allocatable :: g

  if (command_argument_count() > 1) allocate (rows, g)
  ! Programs pass what is not allocated if they know that it will not be used.
  call step(command_argument_count() > 0, huge(0) - command_argument_count(), rows, g)
  if (any(a(1, :) /= 3)) error stop 1
  print '(a)', 'ok'
end program
