! SYSTEM_CLOCK, CPU_TIME and the GNU timers.
module ferry_clocks
  implicit none
  private
  public :: ferry_cpu_time, user_and_system, nanosleep

  integer, parameter :: clock_monotonic = 1, clock_process_cputime = 2, rusage_self = 0

  ! A timespec holds seconds and nanoseconds. A rusage starts with two pairs of seconds and microseconds.
  interface
    subroutine clock_gettime(clock, timespec) bind(c)
      integer, value :: clock
      integer(8), intent(out) :: timespec(2)
    end subroutine
    subroutine getrusage(who, rusage) bind(c)
      integer, value :: who
      integer(8), intent(out) :: rusage(18)
    end subroutine
    integer function nanosleep(timespec, left) bind(c)
      integer(8), intent(in) :: timespec(2)
      integer(8), intent(out) :: left(2)
    end function
  end interface

contains

  integer(8) function nanoseconds(clock)
    integer, value :: clock
    integer(8) :: timespec(2)
    call clock_gettime(clock, timespec)
    nanoseconds = timespec(1) * 1000000000 + timespec(2)
  end function

  integer(8) function ferry_clock() bind(c)
    ferry_clock = nanoseconds(clock_monotonic)
  end function

  real(8) function ferry_cpu_time() bind(c)
    ferry_cpu_time = nanoseconds(clock_process_cputime) / 1d9
  end function

  subroutine user_and_system(seconds)
    real(8), intent(out) :: seconds(2)
    integer(8) :: rusage(18)
    call getrusage(rusage_self, rusage)
    seconds(1) = rusage(1) + rusage(2) / 1d6
    seconds(2) = rusage(3) + rusage(4) / 1d6
  end subroutine
end module

real function ferry_etime(values)
  use ferry_clocks
  implicit none
  real, intent(out) :: values(2)
  real(8) :: seconds(2)
  call user_and_system(seconds)
  values = real(seconds)
  ferry_etime = values(1) + values(2)
end function

real function ferry_dtime(values)
  use ferry_clocks
  implicit none
  real, intent(out) :: values(2)
  real(8) :: seconds(2)
  real(8), save :: before(2) = 0
  call user_and_system(seconds)
  values = real(seconds - before)
  before = seconds
  ferry_dtime = values(1) + values(2)
end function

! A signal does not cut the sleep short.
subroutine ferry_sleep(seconds)
  use ferry_clocks
  implicit none
  integer, value :: seconds
  integer(8) :: timespec(2), left(2)
  if (seconds <= 0) return
  timespec(1) = seconds
  timespec(2) = 0
  do while (nanosleep(timespec, left) /= 0)
    timespec = left
  end do
end subroutine
