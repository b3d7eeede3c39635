! flags: -fopenacc
! A pointer that only an inner loop's copy of it is aimed with stays a pointer in the outer loop.
program private_pointer_in_nest
  implicit none
  integer, target :: a(3, 4, 5)
  integer, pointer :: column(:)
  integer :: j, k
  column => null()
  !$acc parallel loop gang private(column) copyout(a)
  do k = 1, 5
    !$acc loop vector private(column)
    do j = 1, 4
      column => a(:, j, k)
      column = 10*k + j
    end do
  end do
  if (any(a(2, :, :) /= reshape([((10*k + j, j = 1, 4), k = 1, 5)], [4, 5]))) error stop 1
  print '(a)', 'ok'
end program
