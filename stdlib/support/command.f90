! The command line, the environment, and running other commands.
module ferry_commands
  implicit none

  integer, parameter :: truncated = -1, no_such_variable = 1, no_such_argument = 42

  ! Each of the first three pads its buffer with blanks, and returns the whole length or -1.
  interface
    integer(8) function ferry_argument(number, buffer, room) bind(c)
      integer, value :: number
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    integer(8) function ferry_command(buffer, room) bind(c)
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    integer(8) function ferry_environment(name, name_length, buffer, room) bind(c)
      character, intent(in) :: name(*)
      character, intent(out) :: buffer(*)
      integer(8), value :: name_length, room
    end function
    integer function ferry_execute(command, length, wait, exit_status) bind(c)
      character, intent(in) :: command(*)
      integer(8), value :: length
      integer, value :: wait
      integer, intent(inout) :: exit_status
    end function
  end interface

contains

  ! Reports on a text of the length found. If that is -1, the status is if_missing.
  subroutine report(found, if_missing, value, length, status, errmsg)
    integer(8), value :: found
    integer, value :: if_missing
    character(*), intent(in), optional :: value
    integer, intent(out), optional :: length, status
    character(*), intent(inout), optional :: errmsg
    if (present(length)) length = int(max(found, 0_8))
    if (present(errmsg) .and. found < 0 .and. if_missing /= no_such_variable) errmsg = 'There is no such argument'
    if (.not. present(status)) return
    status = merge(if_missing, 0, found < 0)
    if (present(value)) then
      if (found > len(value)) status = truncated
    end if
  end subroutine
end module

subroutine ferry_get_command(command, length, status, errmsg)
  use ferry_commands
  implicit none
  character(*), intent(out), optional :: command
  integer, intent(out), optional :: length, status
  character(*), intent(inout), optional :: errmsg
  character :: unwanted
  integer(8) :: found
  if (present(command)) then
    found = ferry_command(command, len(command, 8))
  else
    found = ferry_command(unwanted, 0_8)
  end if
  call report(found, no_such_argument, command, length, status, errmsg)
end subroutine

subroutine ferry_get_argument(number, value, length, status, errmsg)
  use ferry_commands
  implicit none
  integer, value :: number
  character(*), intent(out), optional :: value
  integer, intent(out), optional :: length, status
  character(*), intent(inout), optional :: errmsg
  character :: unwanted
  integer(8) :: found
  if (present(value)) then
    found = ferry_argument(number, value, len(value, 8))
  else
    found = ferry_argument(number, unwanted, 0_8)
  end if
  call report(found, no_such_argument, value, length, status, errmsg)
end subroutine

subroutine ferry_get_variable(name, value, length, status, trim_name, errmsg)
  use ferry_commands
  implicit none
  character(*), intent(in) :: name
  character(*), intent(out), optional :: value
  integer, intent(out), optional :: length, status
  logical, value :: trim_name
  character(*), intent(inout), optional :: errmsg
  character :: unwanted
  integer(8) :: found, name_length
  name_length = merge(len_trim(name, 8), len(name, 8), trim_name)
  if (present(value)) then
    found = ferry_environment(name, name_length, value, len(value, 8))
  else
    found = ferry_environment(name, name_length, unwanted, 0_8)
  end if
  call report(found, no_such_variable, value, length, status, errmsg)
end subroutine

subroutine ferry_getarg(pos, value)
  implicit none
  integer, value :: pos
  character(*), intent(out) :: value
  call get_command_argument(pos, value)
end subroutine

subroutine ferry_getenv(name, value)
  implicit none
  character(*), intent(in) :: name
  character(*), intent(out) :: value
  call get_environment_variable(name, value)
end subroutine

subroutine ferry_execute_command(command, wait, exitstat, cmdstat, cmdmsg)
  use ferry_commands
  implicit none
  character(*), intent(in) :: command
  logical, value :: wait
  integer, intent(inout), optional :: exitstat
  integer, intent(out), optional :: cmdstat
  character(*), intent(inout), optional :: cmdmsg
  integer :: outcome, exit_status
  exit_status = 0
  if (present(exitstat)) exit_status = exitstat
  outcome = ferry_execute(command, len_trim(command, 8), merge(1, 0, wait), exit_status)
  if (present(exitstat)) exitstat = exit_status
  if (present(cmdstat)) cmdstat = outcome
  if (outcome == 0) return
  if (present(cmdmsg)) cmdmsg = 'Invalid command line'
  if (.not. present(cmdstat)) error stop 'execute_command_line: the command could not be run'
end subroutine
