! Large asynchronous transfers keep their order, and their failures show at a later statement.
program background
  implicit none
  integer, parameter :: n = 200000
  integer, asynchronous :: a(n), b(2, n), count
  integer :: u, i, ids(3), status
  logical :: busy
  a = [(i, i = 1, n)]
  b = 0
  open (newunit=u, status='scratch', form='unformatted', asynchronous='yes')
  do i = 1, 3
    write (u, asynchronous='yes', id=ids(i)) 10 * i, a
  end do
  if (ids(1) == ids(2)) error stop 'the transfers were not queued'
  write (u, asynchronous='yes') -a
  wait (u, id=ids(2))
  rewind (u)
  do i = 1, 3
    read (u, asynchronous='yes', id=ids(i)) count, b(1, :)
  end do
  read (u, asynchronous='yes') b(2, :)
  busy = .true.
  do while (busy)
    inquire (u, pending=busy)
  end do
  if (count /= 30 .or. any(b(1, :) /= a) .or. any(b(2, :) /= -a)) error stop 'values'
  read (u, asynchronous='yes') a
  wait (u, iostat=status)
  if (.not. is_iostat_end(status)) error stop 'end of file'
  close (u)

  open (newunit=u, status='scratch', access='stream', asynchronous='yes')
  do i = 1, 0, -1
    write (u, pos=1 + 4 * n * i, asynchronous='yes') b(i + 1, :)
  end do
  read (u, pos=4 * n - 3) ids(:2)
  if (any(ids(:2) /= [n, -1])) error stop 'positions'
  close (u)

  open (newunit=u, file='/dev/full', access='stream', action='write', asynchronous='yes')
  write (u, asynchronous='yes') a
  wait (u, iostat=status)
  if (status <= 0) error stop 'full disk'
  print '(a)', 'ok'
end program
