! Two-byte numbers are reversed in every statement of a run, and not only in the first.
program short_big_endian
  implicit none
  integer(2) :: pair(2), i
  character(4) :: bytes
  integer :: u
  open (newunit=u, status='scratch', access='stream', convert='big_endian')
  do i = 1, 5
    write (u) [256_2*i + 7_2, i]
  end do
  rewind (u)
  do i = 1, 5
    read (u) bytes
    if (bytes /= achar(i)//achar(7)//achar(0)//achar(i)) error stop 1
  end do
  rewind (u)
  do i = 1, 5
    read (u) pair
    if (any(pair /= [256*i + 7, int(i)])) error stop 2
  end do
  print '(a)', 'ok'
end program
