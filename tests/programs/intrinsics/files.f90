! expect: pass
! The GNU extensions for files, memory and dates.
program files
  implicit none
  integer :: unit, status, facts(13), day(3), now(3)
  integer(8) :: block
  character(256) :: here, host
  character(30) :: date

  open (newunit=unit, file='first', status='replace')
  write (unit, '(a)') 'twelve bytes'
  close (unit)
  call rename('first', 'second', status)
  if (status /= 0 .or. access('first', ' ') == 0 .or. access('second', 'rw') /= 0) error stop 1
  if (link('second', 'hard') /= 0 .or. symlnk('second', 'soft') /= 0) error stop 2
  call stat('soft', facts, status)
  if (status /= 0 .or. facts(4) /= 2 .or. facts(8) /= 13) error stop 3
  if (lstat('soft', facts) /= 0) error stop 4
  if (facts(8) /= len('second')) error stop 5
  if (unlink('soft') + unlink('hard') + unlink('second') /= 0) error stop 6
  call chdir('no such folder', status)
  if (status /= 2 .or. ierrno() /= 2) error stop 7
  call chdir('/')
  call getcwd(here)
  call hostnm(host, status)
  if (here /= '/' .or. status /= 0 .or. host == '' .or. isatty(99)) error stop 8

  block = malloc(100)
  if (block == 0) error stop 9
  call free(block)

  call idate(day)
  call itime(now)
  date = fdate()
  if (day(2) > 12 .or. day(3) < 2000 .or. now(1) > 23 .or. len_trim(date) /= 24 .or. date(14:14) /= ':') error stop 10
  if (time8() < 10**9 .or. secnds(0.0) > 86401) error stop 11
  print '(a)', 'ok'
end program
