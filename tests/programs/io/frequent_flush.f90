! A log that is flushed every few statements is whole after each FLUSH, wherever in its file it is written.
program frequent_flush
  implicit none
  integer :: pass, line, every, bytes, status, value
  character(6) :: text

  open (10, file='log.txt', status='replace')
  open (11, file='log.txt', action='read')
  do every = 1, 6
    rewind (10)
    rewind (11)
    do line = 1, 40 - every
      if (mod(line, 7) < 3) then
        write (10, '(i6)') line
      else
        write (text, '(i6)') line
        write (10, '(a)') text
      end if
      inquire (10, size=bytes)
      if (bytes /= 7*line) error stop 1
      if (mod(line, 5) == 0) flush (10)
    end do
    rewind (10)
    do line = 1, 30
      write (10, '(i3)', advance='no') line
      write (10, '(i3)') every
      if (mod(line, every) /= 0) cycle
      if (mod(line, 4) == 0) call flush(10)
      flush (10, iostat=status)
      inquire (11, size=bytes)
      if (status /= 0 .or. bytes /= 7*line) error stop 2
    end do
    flush (10)
    backspace (10)
    read (10, '(bz, i6)') value
    if (value /= 30000 + every) error stop 3
    do line = 1, 30
      read (11, '(bz, i6)') value
      if (value /= 1000*line + every) error stop 4
    end do
  end do
  close (11)
  close (10, status='delete')

  open (10, file='log.bin', access='stream', status='replace')
  open (11, file='log.bin', access='stream', action='read')
  do pass = 1, 3
    do line = 1, 10
      write (10, pos=4*line - 3) pass*line
      flush (10)
      flush (11)
      read (11, pos=4*line - 3) value
      if (value /= pass*line) error stop 5
    end do
    inquire (10, size=bytes, pos=value)
    if (bytes /= 40 .or. value /= 41) error stop 6
  end do

  ! A writer sees what others add, unless it has output of its own to add.
  write (10, pos=1) 0
  call execute_command_line('printf 1234 >>log.bin')
  inquire (10, size=bytes)
  if (bytes /= 44) error stop 7
  write (10, pos=45) 0
  inquire (10, size=bytes)
  if (bytes /= 48) error stop 8
  flush (10)
  call execute_command_line('printf 1234 >>log.bin')
  inquire (10, size=bytes)
  if (bytes /= 52) error stop 9
  close (11)
  close (10, status='delete')
  print *, 'ok'
end program
