! expect: pass
program system_services
  implicit none
  integer :: length, status, count, rate, limit, values(8), outcome
  integer(2) :: short
  integer(8) :: before, after, fine_rate, wide_values(8)
  real :: times(2), total
  real(8) :: cpu, real_rate
  character(4096) :: text, other
  character(10) :: date, time, zone
  character :: letter

  call system_clock(count, rate, limit)
  if (count < 0 .or. rate /= 1000 .or. limit /= huge(0)) error stop 1
  call system_clock(before, fine_rate)
  call system_clock(after, real_rate)
  if (after < before .or. fine_rate /= 1000000000 .or. real_rate /= 1d9) error stop 2
  call cpu_time(cpu)
  total = etime(times)
  if (cpu < 0 .or. second() < 0 .or. any(times < 0) .or. abs(total - sum(times)) > 1e-3) error stop 3

  call date_and_time(date, time, zone, values)
  write (text, '(i4, 2i2.2, 2x, 3i2.2, ".", i3.3)') values(1:3), values(5:8)
  if (text /= date // time .or. verify(zone, '+-0123456789') /= 6) error stop 4
  call date_and_time(values=wide_values)
  if (wide_values(1) < values(1) .or. wide_values(2) > 12) error stop 5

  if (command_argument_count() /= 0 .or. iargc() /= 0) error stop 6
  call get_command_argument(0, text, length, status)
  call get_command(other)
  if (status /= 0 .or. length /= len_trim(text) .or. other /= text) error stop 7
  call getarg(0, other)
  call get_command_argument(0, letter, status=status)
  if (other /= text .or. status /= -1) error stop 8
  call get_command_argument(1, text, length, status)
  if (text /= '' .or. length /= 0 .or. status <= 0) error stop 9

  call get_environment_variable('PATH  ', text, length, status)
  call getenv('PATH', other)
  if (status /= 0 .or. length == 0 .or. text /= other) error stop 10
  call get_environment_variable('PATH  ', status=status, trim_name=.false.)
  if (status /= 1) error stop 11
  call passed_on()
  call passed_on(length)
  if (length /= 0) error stop 12

  call execute_command_line('exit 3', exitstat=status, cmdstat=outcome)
  if (status /= 3 .or. outcome /= 0) error stop 13
  call system('true', status)
  if (status /= 0) error stop 14
  if (getcwd(text) /= 0 .or. getpid() <= 0) error stop 15
  if (text(1:1) /= '/' .or. access(text, 'r') /= 0 .or. unlink('no such file') /= 2) error stop 16

  short = 0
  values = -1
  call mvbits(13_2, 2, 2, short, 14)
  call mvbits([0, 1], 0, 4, values(1:2), [0, 28])
  if (short /= -16384 .or. any(values(1:3) /= [-16, 536870911, -1])) error stop 17
  call sleep(0)
  print '(a)', 'ok'
  call flush(6)
  call exit(0)
  error stop 18
contains
  subroutine passed_on(length, value)
    integer, intent(out), optional :: length
    character(*), intent(out), optional :: value
    call get_environment_variable('FERRY_NO_SUCH_VARIABLE', value, length)
  end subroutine
end program
