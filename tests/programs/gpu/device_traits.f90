! flags: -fopenmp
! Selectors tell a GPU from the CPU, for the code that runs and for the device that it would use.
module versions
contains
  integer function processor()
    !$omp declare variant(any_gpu) match(device={kind(gpu)})
    !$omp declare variant(this_gpu) match(device={arch(nvptx64)})
    !$omp declare variant(older_gpu) match(device={kind(gpu), arch(nvptx), isa(sm_70)})
    write (10, *) 'a GPU could not do this'
    processor = 0
  end function
  integer function any_gpu()
    any_gpu = 1
  end function
  integer function this_gpu()
    this_gpu = 2
  end function
  integer function older_gpu()
    older_gpu = 3
  end function
end module

program device_traits
  use omp_lib
  use versions
  implicit none
  character(8) :: device
  logical :: gpu, offloaded
  integer :: i, got, teams(6)
  call get_environment_variable('FERRY_DEVICE', device)
  gpu = device == 'cuda'
  open (10, status='scratch')

  if (processor() /= 0) error stop 1
  !$omp target map(from: got)
  got = processor()
  !$omp end target
  if (got /= merge(2, 0, gpu)) error stop 2

  !$omp target map(from: teams)
  !$omp metadirective when(device={kind(cpu)}: parallel do) otherwise(teams distribute num_teams(3))
  do i = 1, 6
    teams(i) = omp_get_num_teams()
  end do
  !$omp end target
  if (any(teams /= merge(3, 1, gpu))) error stop 3

  !$omp begin metadirective when(target_device={kind(gpu)}: target map(from: offloaded))
  offloaded = .not. omp_is_initial_device()
  !$omp end metadirective
  if (offloaded .neqv. gpu) error stop 4
  print '(a)', 'ok'
end program
