! The command line, the environment, and running other commands.
module ferry_commands
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: truncated = -1, no_such_variable = 1, no_such_argument = 42

  interface
    type(c_ptr) function ferry_argument(number) bind(c)
      import :: c_ptr
      integer, value :: number
    end function
    type(c_ptr) function c_getenv(name) bind(c, name='getenv')
      import :: c_ptr
      character, intent(in) :: name(*)
    end function
    integer(8) function strlen(text) bind(c)
      import :: c_ptr
      type(c_ptr), value :: text
    end function
    integer function ferry_execute(command, length, wait, exit_status) bind(c)
      character, intent(in) :: command(*)
      integer(8), value :: length
      integer, value :: wait
      integer, intent(inout) :: exit_status
    end function
  end interface

contains

  ! Assigns a C string, or blanks for a null one, and returns its length or -1.
  integer(8) function fetch(address, value) result(length)
    type(c_ptr), value :: address
    character(*), intent(out), optional :: value
    character(huge(0)), pointer :: text
    length = -1
    if (c_associated(address)) length = strlen(address)
    call c_f_pointer(address, text)
    if (present(value)) value = text(:length)
  end function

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
  integer(8) :: found
  integer :: number
  found = fetch(ferry_argument(0), command)
  do number = 1, command_argument_count()
    if (present(command)) then
      found = found + 1 + fetch(ferry_argument(number), command(found + 2:))
    else
      found = found + 1 + fetch(ferry_argument(number))
    end if
  end do
  call report(found, no_such_argument, command, length, status, errmsg)
end subroutine

subroutine ferry_get_argument(number, value, length, status, errmsg)
  use ferry_commands
  implicit none
  integer, value :: number
  character(*), intent(out), optional :: value
  integer, intent(out), optional :: length, status
  character(*), intent(inout), optional :: errmsg
  integer(8) :: found
  found = fetch(ferry_argument(number), value)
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
  integer(8) :: found
  found = fetch(c_getenv(name(:merge(len_trim(name), len(name), trim_name)) // c_null_char), value)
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
