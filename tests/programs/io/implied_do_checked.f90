! flags: -fcheck=all
! No subscript is tested in an implied DO that has no trips.
program implied_do_checked
  implicit none
  integer, allocatable :: none(:)
  integer :: m(2, 2), i, j, n
  character(20) :: line
  n = 0
  j = 5
  write (line, '(a, *(i2))') 'x', (m(i, j), i=1, n), (none(i), i=1, n), ((m(i, j), i=1, 9), j=1, n)
  if (line /= 'x') error stop 1
  line = '2 3 4'
  read (line, *) n, (m(i, 2), i=1, n)
  if (any(m(:, 2) /= [3, 4])) error stop 2
  print '(a)', 'ok'
end program
