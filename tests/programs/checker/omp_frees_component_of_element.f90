! flags: -fopenmp -fsanitize=offload
! devices: sim
! expect: report
! stderr: map\(delete: p\(2\)%u\)
program main
  type patch
    real, allocatable :: u(:)
  end type
  type(patch) :: p(2)
  p(2)%u = [1, 2]
  !$omp target enter data map(to: p)
  deallocate (p(2)%u) ! report: freed-while-mapped
end program
