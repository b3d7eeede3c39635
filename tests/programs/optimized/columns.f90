! flags: -fopenmp
! Loops over short columns, whose usual length is right, wrong, or right with a gap after it.
program columns
  implicit none
  integer, allocatable :: x(:, :), v(:, :), wide(:, :)
  integer :: i, rows

  allocate (x(0:2, 50), v(3, 50))
  do rows = 3, 5
    if (rows > 3) deallocate (x, v)
    if (rows > 3) allocate (x(0:rows - 1, 50), v(rows, 50))
    v(:, :) = reshape([(i, i = 1, size(v))], shape(v))
    x(:, :) = 1
    !$omp parallel do
    do i = 1, 50
      x(:, i) = x(:, i) + sum(v(:, i))
    end do
    if (any(x(rows - 1, :) /= 1 + sum(v, 1))) error stop 1
    x(:, :) = 0
    call push(x, v, [(i, i = 1, 50)])
    if (any(x /= v*spread([(i, i = 1, 50)], 1, rows))) error stop 2
  end do
  allocate (wide(3, 50), source=0)
  call push(wide(:, ::2), wide(:, 2::2) + 7, x(0, :25))
  if (any(wide(2, ::2) /= 7*x(0, :25)) .or. any(wide(:, 2::2) /= 0)) error stop 3
  print *, 'ok'
contains
  subroutine push(x, v, times)
    integer, intent(inout) :: x(:, :)
    integer, intent(in) :: v(:, :), times(:)
    integer :: i
    do i = 1, size(times)
      x(:, i) = x(:, i) + times(i)*v(:, i)
    end do
  end subroutine
end program
