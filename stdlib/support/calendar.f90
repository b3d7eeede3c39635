! DATE_AND_TIME and its GNU relatives. They do no I/O, since they may be called during some.
module ferry_calendars
  implicit none

  integer, parameter :: year = 1, month = 2, day = 3, minutes_east = 4, hour = 5, minute = 6, whole_second = 7, millisecond = 8

  ! A struct tm begins with the nine values that GMTIME and LTIME give.
  type, bind(c) :: broken_time
    integer :: values(9)
    integer(8) :: zone(2)
  end type

  interface
    subroutine gmtime_r(time, parts) bind(c)
      import :: broken_time
      integer(8), intent(in) :: time
      type(broken_time), intent(out) :: parts
    end subroutine
    subroutine localtime_r(time, parts) bind(c)
      import :: broken_time
      integer(8), intent(in) :: time
      type(broken_time), intent(out) :: parts
    end subroutine
    subroutine ferry_date_and_time(values) bind(c)
      integer, intent(out) :: values(8)
    end subroutine
    subroutine ctime_r(time, text) bind(c)
      integer(8), intent(in) :: time
      character, intent(inout) :: text(26)
    end subroutine
  end interface

contains

  subroutine put_digits(text, number)
    character(*), intent(out) :: text
    integer, value :: number
    integer :: i
    do i = len(text), 1, -1
      text(i:i) = achar(iachar('0') + mod(number, 10))
      number = number / 10
    end do
  end subroutine
end module

subroutine ferry_calendar(date, time, zone, values)
  use ferry_calendars
  implicit none
  character(*), intent(out), optional :: date, time, zone
  integer, intent(inout), optional :: values(8)
  integer :: now(8)
  character(10) :: text
  call ferry_date_and_time(now)
  if (present(date)) then
    call put_digits(text(:8), now(year) * 10000 + now(month) * 100 + now(day))
    date = text(:8)
  end if
  if (present(time)) then
    call put_digits(text(:6), now(hour) * 10000 + now(minute) * 100 + now(whole_second))
    text(7:7) = '.'
    call put_digits(text(8:), now(millisecond))
    time = text
  end if
  if (present(zone)) then
    text = merge('+', '-', now(minutes_east) >= 0)
    call put_digits(text(2:5), abs(now(minutes_east)) / 60 * 100 + mod(abs(now(minutes_east)), 60))
    zone = text
  end if
  if (present(values)) values = now
end subroutine

subroutine ferry_idate(values)
  use ferry_calendars
  implicit none
  integer, intent(out) :: values(3)
  integer :: now(8)
  call ferry_date_and_time(now)
  values = now(day:year:-1)
end subroutine

subroutine ferry_itime(values)
  use ferry_calendars
  implicit none
  integer, intent(out) :: values(3)
  integer :: now(8)
  call ferry_date_and_time(now)
  values = now(hour:whole_second)
end subroutine

! The seconds since midnight less x, for an x that may have been taken yesterday.
real function ferry_secnds(x)
  use ferry_calendars
  implicit none
  real, value :: x
  real, parameter :: one_day = 86400
  integer :: now(8)
  call ferry_date_and_time(now)
  ferry_secnds = now(hour) * 3600 + now(minute) * 60 + now(whole_second) + now(millisecond) / 1000.0 - mod(x, one_day)
  if (ferry_secnds < 0) ferry_secnds = ferry_secnds + one_day
end function

subroutine ferry_gmtime(time, values)
  use ferry_calendars
  implicit none
  integer(8), value :: time
  integer, intent(inout) :: values(9)
  type(broken_time) :: parts
  call gmtime_r(time, parts)
  values = parts%values
end subroutine

subroutine ferry_ltime(time, values)
  use ferry_calendars
  implicit none
  integer(8), value :: time
  integer, intent(inout) :: values(9)
  type(broken_time) :: parts
  call localtime_r(time, parts)
  values = parts%values
end subroutine

subroutine ferry_get_ctime(time, date)
  use ferry_calendars
  implicit none
  integer(8), value :: time
  character(*), intent(out) :: date
  character(26) :: text
  text = ''
  call ctime_r(time, text)
  date = text(:24)
end subroutine

character(24) function ferry_ctime(time) result(date)
  implicit none
  integer(8), value :: time
  call ctime(time, date)
end function

subroutine ferry_get_fdate(date)
  implicit none
  character(*), intent(out) :: date
  call ctime(time8(), date)
end subroutine

character(24) function ferry_fdate() result(date)
  implicit none
  call fdate(date)
end function
