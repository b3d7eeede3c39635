! expect: fail
! status: 2
! stderr: No space left on device \(unit 10, file '/dev/full'\)
program full_disk
  open (10, file='/dev/full', action='write')
  write (10, *) 'lost'
end program
