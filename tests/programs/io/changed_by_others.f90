! However often they are repeated, FLUSH, REWIND and INQUIRE show what another unit has done to a file.
program changed_by_others
  implicit none
  integer :: i, bytes, n
  logical :: opened, exists
  character(5) :: text

  open (10, file='shared.txt', status='replace')
  open (11, file='shared.txt', action='read')
  do n = 1, 6
    write (10, '(a)') 'line'
    do i = 1, 3
      inquire (10, size=bytes)
      if (bytes /= 5 * n) error stop 1
    end do
    do i = 1, 3
      flush (10)
    end do
    do i = 1, 3
      if (n <= 2) flush (11)
      if (n == 3 .or. n == 4) rewind (11)
      if (n > 4) call flush(11)
    end do
    do i = 1, 3
      inquire (11, size=bytes)
      if (bytes /= 5 * n) error stop 2
    end do
  end do

  ! The reader has nothing to forget when it repeats REWIND, and so sees the change.
  read (11, '(a)') text
  rewind (11)
  rewind (11)
  rewind (10)
  write (10, '(a)') 'other'
  close (10)
  rewind (11)
  read (11, '(a)') text
  inquire (11, size=bytes)
  if (text /= 'other' .or. bytes /= 6) error stop 3

  ! A loop that polls the size needs no FLUSH.
  call execute_command_line('echo more >>shared.txt')
  inquire (11, size=bytes)
  if (bytes /= 11) error stop 9
  inquire (file='shared.txt', size=bytes)
  if (bytes /= 11) error stop 4

  do i = 1, 3
    inquire (11, opened=opened)
    if (.not. opened) error stop 5
    inquire (11 + 64, opened=opened)
    if (opened) error stop 6
  end do
  inquire (file='shared.txt', exist=exists)
  if (.not. exists) error stop 7
  close (11, status='delete')
  inquire (11, opened=opened)
  inquire (file='shared.txt', exist=exists)
  if (opened .or. exists) error stop 8
  print *, 'ok'
end program
