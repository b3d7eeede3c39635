! flags: -fopenmp --offload-arch=sm_90
! expect: compile-error
module work
contains
  subroutine inner(x)
    !$omp target map(x)                        ! error: a compute construct is not allowed
    x = 1
    !$omp end target
  end subroutine
end module

program main
  use work
  !$omp target map(x)
  call inner(x)                                ! note: inner
  !$omp end target
end program
