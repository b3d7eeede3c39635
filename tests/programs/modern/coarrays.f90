! Coarrays, locks, events and teams on one image.
program coarrays
  use iso_fortran_env
  implicit none
  real, allocatable :: a(:)[:, :], b(:)[:, :]
  integer :: n[2:*], stat, posted
  type(lock_type) :: door[*]
  type(event_type) :: bell[*]
  type(team_type) :: team
  logical :: acquired
  character(40) :: message

  n = this_image() + num_images()
  sync all
  stat = 1
  if (n[2, stat=stat] /= 2) stop 1
  if (stat /= 0 .or. any(lcobound(n) /= 2)) stop 2

  allocate (a(3)[-1:4, 7:*], source=1.5)
  call move_alloc(a, b)
  allocate (a(2)[3, *])
  if (any(lcobound(b) /= [-1, 7]) .or. any(ucobound(b) /= [4, 7]) .or. b(2)[-1, 7] /= 1.5) stop 3
  if (any(this_image(a) /= 1) .or. ucobound(a, 1) /= 3 .or. image_index(b, [-1, 7]) /= 1) stop 4

  lock (door[1], acquired_lock=acquired)
  lock (door, stat=stat, errmsg=message)
  if (.not. acquired .or. stat /= stat_locked .or. index(message, 'already') == 0) stop 5
  unlock (door)
  lock (door, stat=stat)
  if (stat /= 0) stop 6

  do n = 1, 3
    event post (bell[1])
  end do
  event wait (bell, until_count=2)
  call event_query(bell, posted)
  event wait (bell, until_count=2, stat=stat)
  if (posted /= 1 .or. stat == 0) stop 7

  form team (5, team)
  work: change team (team)
    sync team (team)
    if (team_number() == 5) exit work
    stop 8
  end team work
  if (team_number() /= -1 .or. team_number(team) /= 5) stop 9
  print '(a)', 'ok'
end program
