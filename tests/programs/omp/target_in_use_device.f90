! flags: -fopenmp
! A target construct does not map an array that use_device_addr has already put on the device.
program target_in_use_device
  implicit none
  integer :: a(5), i
  integer, allocatable :: b(:)
  b = [1, 2, 3, 4, 5]
  !$omp target data map(from: a) map(to: b)
  !$omp target data use_device_addr(a, b)
  !$omp target teams distribute parallel do
  do i = 1, 5
    a(i) = 2*b(i)
  end do
  !$omp end target data
  !$omp end target data
  if (any(a /= 2*b)) error stop 1
  print '(a)', 'ok'
end program
