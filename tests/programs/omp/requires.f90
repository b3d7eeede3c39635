! flags: -fopenmp
! devices: host sim
! A device with a memory of its own is not offered to a program that needs the host's.
module needs
  !$omp requires unified_shared_memory reverse_offload atomic_default_mem_order(seq_cst)
end module

program requires
  use needs
  use omp_lib
  implicit none
  integer :: a(3), n
  a = 1; n = 0
  if (omp_get_num_devices() /= 0) error stop 1
  !$omp target map(to: a)
  a = 2
  !$omp target device(ancestor: 1)
  a(1) = 3
  !$omp end target
  !$omp end target
  if (any(a /= [3, 2, 2])) error stop 2
  !$omp metadirective when(implementation={unified_shared_memory}: atomic) otherwise(error)
  n = n + 1
  print '(a)', 'ok'
end program
