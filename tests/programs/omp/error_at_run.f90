! flags: -fopenmp
! expect: fail
! stderr: (?s)warning: careful.*error: stop at 3
program error_at_run
  character :: digit = '3'
  !$omp error at(execution) severity(warning) message('careful')
  !$omp error at(execution) message('stop at '//digit)
end program
