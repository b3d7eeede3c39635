! Pending output hides from SIZE= nothing that others have written, and is not a child process's to flush.
program shared_with_others
  implicit none
  interface
    integer function fork() bind(c)
    end function
    integer function wait(status) bind(c)
      integer :: status
    end function
    subroutine leave(status) bind(c, name='_exit')
      integer, value :: status
    end subroutine
  end interface
  integer :: bytes, i, status

  open (10, file='parts', access='stream', status='replace')
  call execute_command_line('printf %0100d 0 > parts')
  write (10) 'head'
  inquire (10, size=bytes)
  if (bytes /= 100) error stop 1
  close (10, status='delete')

  open (10, file='log', status='replace')
  do i = 1, 4
    call flush(10)
    write (10, '(i4)') i
  end do
  if (fork() == 0) then
    call flush(10)
    call leave(0)
  end if
  if (wait(status) < 0) error stop 2
  call flush(10)
  inquire (10, size=bytes)
  if (bytes /= 20) error stop 3
  close (10, status='delete')
  print '(a)', 'ok'
end program
