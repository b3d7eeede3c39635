! expect: fail
! status: -1
! ABORT loses no output.
program aborts
  print '(a)', 'before'
  call abort()
  print '(a)', 'after'
end program
