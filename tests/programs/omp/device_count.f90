! flags: -fopenmp
! devices: host sim
! The number of devices is the initial device's number, inside regions too.
program device_count
  use omp_lib
  implicit none
  integer :: counts(0:1)
  character(8) :: device

  call get_environment_variable('FERRY_DEVICE', device)
  if ((omp_get_num_devices() == 0) .neqv. device == 'host') error stop 1
  counts = -1
  !$omp parallel num_threads(2)
  counts(omp_get_thread_num()) = omp_get_num_devices()
  !$omp end parallel
  if (any(counts /= omp_get_initial_device())) error stop 2
  print '(a)', 'ok'
end program
