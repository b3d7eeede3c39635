! The GNU extensions that wrap a call of the C library. A status is 0, or the value of errno.
module ferry_posix
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: longest_path = 4096
  integer, parameter :: at_fdcwd = -100, at_symlink_nofollow = 256, at_empty_path = 4096

  ! The struct stat of x86-64. Each time is in seconds and nanoseconds.
  type, bind(c) :: stat_record
    integer(8) :: device, inode, links
    integer :: mode, user, group, padding
    integer(8) :: special_device, size, block_size, blocks, times(2, 3), reserved(3)
  end type

  interface
    integer function c_system(command) bind(c, name='system')
      character, intent(in) :: command(*)
    end function
    integer function c_chdir(path) bind(c, name='chdir')
      character, intent(in) :: path(*)
    end function
    integer function c_unlink(path) bind(c, name='unlink')
      character, intent(in) :: path(*)
    end function
    integer function c_rename(from, to) bind(c, name='rename')
      character, intent(in) :: from(*), to(*)
    end function
    integer function c_link(from, to) bind(c, name='link')
      character, intent(in) :: from(*), to(*)
    end function
    integer function c_symlink(from, to) bind(c, name='symlink')
      character, intent(in) :: from(*), to(*)
    end function
    integer function fstatat(folder, path, record, flags) bind(c)
      import :: stat_record
      integer, value :: folder, flags
      character, intent(in) :: path(*)
      type(stat_record), intent(out) :: record
    end function
    integer function c_access(path, mode) bind(c, name='access')
      character, intent(in) :: path(*)
      integer, value :: mode
    end function
    integer function c_chmod(path, mode) bind(c, name='chmod')
      character, intent(in) :: path(*)
      integer, value :: mode
    end function
    integer function c_umask(mask) bind(c, name='umask')
      integer, value :: mask
    end function
    integer function c_kill(process, signal) bind(c, name='kill')
      integer, value :: process, signal
    end function
    integer function strerror_r(number, buffer, room) bind(c, name='__xpg_strerror_r')
      integer, value :: number
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    subroutine c_perror(text) bind(c, name='perror')
      character, intent(in) :: text(*)
    end subroutine
    type(c_ptr) function c_getcwd(buffer, room) bind(c, name='getcwd')
      import :: c_ptr
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    integer function gethostname(buffer, room) bind(c)
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    integer function getlogin_r(buffer, room) bind(c)
      character, intent(out) :: buffer(*)
      integer(8), value :: room
    end function
    type(c_ptr) function errno_location() bind(c, name='__errno_location')
      import :: c_ptr
    end function
  end interface

contains

  integer function status_of(succeeded)
    logical, value :: succeeded
    integer, pointer :: errno
    call c_f_pointer(errno_location(), errno)
    status_of = merge(0, errno, succeeded)
  end function

  integer function describe_file(folder, name, flags, values) result(status)
    character(*), intent(in) :: name
    integer, value :: folder, flags
    integer, intent(inout) :: values(13)
    type(stat_record) :: s
    status = status_of(fstatat(folder, trim(name) // c_null_char, s, flags) == 0)
    if (status /= 0) return
    values = int([integer(8) :: s%device, s%inode, s%mode, s%links, s%user, s%group, s%special_device, s%size, &
                  s%times(1, :), s%block_size, s%blocks])
  end function

  ! Returns a C string if the call that was to fill it has the status 0, and otherwise blanks.
  subroutine take(buffer, status, text)
    character(*), intent(in) :: buffer
    integer, value :: status
    character(*), intent(out) :: text
    text = ''
    if (status == 0) text = buffer(:index(buffer, c_null_char) - 1)
  end subroutine
end module

integer function ferry_system(command)
  use ferry_posix
  implicit none
  character(*), intent(in) :: command
  call flush()
  ferry_system = c_system(trim(command) // c_null_char)
end function

integer function ferry_chdir(name)
  use ferry_posix
  implicit none
  character(*), intent(in) :: name
  ferry_chdir = status_of(c_chdir(trim(name) // c_null_char) == 0)
end function

integer function ferry_unlink(path)
  use ferry_posix
  implicit none
  character(*), intent(in) :: path
  ferry_unlink = status_of(c_unlink(trim(path) // c_null_char) == 0)
end function

integer function ferry_rename(path1, path2)
  use ferry_posix
  implicit none
  character(*), intent(in) :: path1, path2
  ferry_rename = status_of(c_rename(trim(path1) // c_null_char, trim(path2) // c_null_char) == 0)
end function

integer function ferry_link(path1, path2)
  use ferry_posix
  implicit none
  character(*), intent(in) :: path1, path2
  ferry_link = status_of(c_link(trim(path1) // c_null_char, trim(path2) // c_null_char) == 0)
end function

integer function ferry_symlnk(path1, path2)
  use ferry_posix
  implicit none
  character(*), intent(in) :: path1, path2
  ferry_symlnk = status_of(c_symlink(trim(path1) // c_null_char, trim(path2) // c_null_char) == 0)
end function

integer function ferry_stat(name, values)
  use ferry_posix
  implicit none
  character(*), intent(in) :: name
  integer, intent(inout) :: values(13)
  ferry_stat = describe_file(at_fdcwd, name, 0, values)
end function

integer function ferry_lstat(name, values)
  use ferry_posix
  implicit none
  character(*), intent(in) :: name
  integer, intent(inout) :: values(13)
  ferry_lstat = describe_file(at_fdcwd, name, at_symlink_nofollow, values)
end function

integer function ferry_ierrno()
  use ferry_posix
  implicit none
  ferry_ierrno = status_of(.false.)
end function

integer function ferry_access(name, mode)
  use ferry_posix
  implicit none
  character(*), intent(in) :: name, mode
  integer :: wanted
  ferry_access = -1
  if (verify(mode, 'rwxRWX ') /= 0) return
  wanted = merge(4, 0, scan(mode, 'rR') > 0) + merge(2, 0, scan(mode, 'wW') > 0) + merge(1, 0, scan(mode, 'xX') > 0)
  ferry_access = status_of(c_access(trim(name) // c_null_char, wanted) == 0)
end function

! The mode is in octal, or a list such as "u+x,go-w", as for the command.
integer function ferry_chmod(name, mode) result(status)
  use ferry_posix
  implicit none
  character(*), intent(in) :: name, mode
  integer, parameter :: invalid = 22
  integer, parameter :: class_bits(4) = [int(o'4700'), int(o'2070'), int(o'1007'), int(o'7777')]
  integer, parameter :: right_bits(6) = [int(o'444'), int(o'222'), int(o'111'), int(o'6000'), int(o'1000'), int(o'111')]
  integer :: values(13), bits, classes, mask, i
  character :: action
  status = describe_file(at_fdcwd, name, 0, values)
  if (status /= 0) return
  status = invalid
  if (mode == '') return
  if (verify(trim(mode), '01234567') == 0) then
    bits = 0
    do i = 1, len_trim(mode)
      bits = iand(8 * bits + iachar(mode(i:i)) - iachar('0'), class_bits(4))
    end do
  else
    mask = c_umask(0)
    i = c_umask(mask)
    bits = iand(values(3), class_bits(4))
    classes = 0
    action = ' '
    do i = 1, len_trim(mode)
      if (.not. apply(mode(i:i))) return
    end do
    if (action == ' ') return
  end if
  status = status_of(c_chmod(trim(name) // c_null_char, bits) == 0)
contains
  logical function apply(c)
    character, intent(in) :: c
    integer, parameter :: folder = int(o'40000')
    integer :: rights
    apply = .true.
    if (action == ' ' .and. index('ugoa', c) > 0) then
      classes = ior(classes, class_bits(index('ugoa', c)))
    else if (index('+-=', c) > 0) then
      action = c
      if (classes == 0) classes = iand(class_bits(4), not(mask))
      if (c == '=') bits = iand(bits, not(classes))
    else if (action /= ' ' .and. c == ',') then
      classes = 0
      action = ' '
    else if (action /= ' ' .and. index('rwxstX', c) > 0) then
      rights = iand(classes, right_bits(index('rwxstX', c)))
      if (c == 'X' .and. iand(values(3), folder + right_bits(3)) == 0) rights = 0
      bits = merge(iand(bits, not(rights)), ior(bits, rights), action == '-')
    else
      apply = .false.
    end if
  end function
end function

integer function ferry_umask(mask)
  use ferry_posix
  implicit none
  integer, value :: mask
  ferry_umask = c_umask(mask)
end function

integer function ferry_kill(pid, sig)
  use ferry_posix
  implicit none
  integer, value :: pid, sig
  ferry_kill = status_of(c_kill(pid, sig) == 0)
end function

subroutine ferry_gerror(text)
  use ferry_posix
  implicit none
  character(*), intent(out) :: text
  character(longest_path) :: buffer
  call take(buffer, strerror_r(status_of(.false.), buffer, len(buffer, 8)), text)
end subroutine

subroutine ferry_perror(string)
  use ferry_posix
  implicit none
  character(*), intent(in) :: string
  call c_perror(trim(string) // c_null_char)
end subroutine

integer function ferry_getcwd(c) result(status)
  use ferry_posix
  implicit none
  character(*), intent(out) :: c
  character(len(c) + 1) :: buffer
  status = status_of(c_associated(c_getcwd(buffer, len(buffer, 8))))
  call take(buffer, status, c)
end function

integer function ferry_hostnm(name) result(status)
  use ferry_posix
  implicit none
  character(*), intent(out) :: name
  character(longest_path) :: buffer
  status = status_of(gethostname(buffer, len(buffer, 8)) == 0)
  call take(buffer, status, name)
end function

subroutine ferry_getlog(c)
  use ferry_posix
  implicit none
  character(*), intent(out) :: c
  character(longest_path) :: buffer
  integer :: status
  status = getlogin_r(buffer, len(buffer, 8))
  call take(buffer, status, c)
  if (status /= 0) call get_environment_variable('LOGNAME', c)
end subroutine
