! expect: fail
! status: 7
! stderr: ^ERROR STOP 7$
program stops
  print '(a)', 'flushed'
  error stop 7
end program
