! flags: -fopenmp -fsanitize=offload
! devices: sim
! expect: report
program main
  block
    integer, allocatable :: a(:)
    allocate (a(4))
    !$omp target enter data map(alloc: a)
    a = 1
  end block ! report: freed-while-mapped
end program
