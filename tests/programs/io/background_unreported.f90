! expect: fail
! stderr: No space left on device
! The end of the program waits for a pending transfer, and reports its failure.
program background_unreported
  implicit none
  real, asynchronous :: a(500000)
  a = 1
  open (10, file='/dev/full', access='stream', action='write', asynchronous='yes')
  write (10, asynchronous='yes') a
end program
