! expect: fail
! status: 2
! stderr: unhandled_error.f90:9:\d+: error: Bad integer 'twelve' for item 1 \(internal file\)
program unhandled_error
  implicit none
  character(8) :: text = 'twelve'
  integer :: n
  print '(a)', 'flushed'
  read (text, *, end=10) n
10 print *, n
end program
