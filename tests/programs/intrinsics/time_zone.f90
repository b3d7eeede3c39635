! env: TZ=XST+3:30
! DATE_AND_TIME gives the local time, and how far that is from UTC.
program time_zone
  implicit none
  integer :: now(8), utc(9), local(9)
  integer(8) :: before
  character(5) :: zone
  do
    before = time8() - 1
    call date_and_time(values=now, zone=zone)
    call gmtime(before, utc)
    call ltime(before, local)
    if (utc(1) < 55 .and. time8() <= before + 2) exit ! No minute has ended meanwhile.
    call sleep(1)
  end do
  if (zone /= '-0330' .or. now(4) /= -210) error stop 1
  if (modulo(60 * utc(3) + utc(2) - 210, 1440) /= 60 * now(5) + now(6)) error stop 2
  if (any(now(:3) /= [local(6) + 1900, local(5) + 1, local(4)])) error stop 3
  if (abs(now(7) - utc(1) - 2) > 1 .or. now(8) < 0 .or. now(8) > 999) error stop 4
  print *, 'ok'
end program
