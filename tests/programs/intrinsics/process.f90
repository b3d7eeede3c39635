! args: one second
! env: FERRY_TEST_WORD=harbour TZ=UTC
! expect: fail
! status: 7
! stderr: ^all checked
module signals
  implicit none
  logical, volatile :: caught = .false.
contains
  subroutine handle()
    caught = .true.
  end subroutine
end module

program process
  use signals
  implicit none
  integer, parameter :: user_signal = 10
  character(200) :: text
  character(3) :: short
  integer :: length, status, exit_status, now(8), parts(9), u

  if (command_argument_count() /= 2 .or. iargc() /= 2) error stop 'count'
  call get_command_argument(2, short, length, status)
  if (short /= 'sec' .or. length /= 6 .or. status /= -1) error stop 'argument'
  call get_command_argument(3, text, length, status)
  if (text /= '' .or. length /= 0 .or. status <= 0) error stop 'missing argument'
  call get_command(text, length)
  if (text(length - 10:) /= ' one second') error stop 'command'
  call get_environment_variable('FERRY_TEST_WORD ', text, length, status)
  if (text /= 'harbour' .or. length /= 7 .or. status /= 0) error stop 'variable'
  call get_environment_variable('FERRY_TEST_WORD ', status=status, trim_name=.false.)
  if (status /= 1) error stop 'missing variable'

  call date_and_time(zone=text, values=now)
  call gmtime(time(), parts)
  if (text /= '+0000' .or. abs(now(1) - 1900 - parts(6)) > 1) error stop 'date'
  call ltime(86400 * 365 + 61, parts)
  if (any(parts(:6) /= [1, 1, 0, 1, 0, 71]) .or. ctime(0) /= 'Thu Jan  1 00:00:00 1970') error stop 'calendar'

  ! A command sees what was written before it.
  open (newunit=u, file='process.tmp', status='replace')
  write (u, '(a)') 'exit 5'
  call execute_command_line('sh process.tmp', exitstat=exit_status, cmdstat=status)
  close (u, status='delete')
  if (exit_status /= 5 .or. status /= 0) error stop 'execute'
  call execute_command_line('./no-such-command 2>/dev/null', cmdstat=status, cmdmsg=text)
  if (status <= 0 .or. text /= 'Invalid command line') error stop 'bad command'

  call signal(user_signal, handle)
  if (kill(getpid(), user_signal) /= 0) error stop 'kill'
  do while (.not. caught)
  end do
  write (0, '(a)') 'all checked'
  call exit(7)
end program
