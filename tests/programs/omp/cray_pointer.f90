! flags: -fopenmp -fcray-pointer
! devices: host
! expect: pass
! A Cray pointee follows each thread's private copy of its pointer.
program main
  implicit none
  integer, target :: grid(50, 20000)
  integer :: column(50), i, j
  pointer (address, column)
  !$omp parallel do num_threads(4) private(address)
  do j = 1, size(grid, 2)
    address = loc(grid(1, j))
    do i = 1, 50
      column(i) = j
    end do
  end do
  if (any(grid /= spread([(j, j = 1, size(grid, 2))], 1, 50))) error stop 1
  print '(a)', 'ok'
end program
