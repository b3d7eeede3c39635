! flags: -fopenmp
! expect: fail
! stderr: (?s)error_directive.f90:9:.*warning: at 100%.*error_directive.f90:11:.*error: too %d
program error_directive
  implicit none
  integer :: n
  n = 1
  !$omp target
  !$omp error at(execution) severity(warning) message('at 100%')
  if (n > 0) then
    !$omp error at(execution) message('too %d')
  end if
  !$omp end target
end program
