! flags: -O3 -march=native
! The operands of an integer MAX or MIN may be regrouped around the one that the trip before has set.
program alignment_scores
  implicit none
  character(*), parameter :: s = 'GGTTGACTA', t = 'TGTTACGG'
  integer :: h(0:len(s)), i, j, diagonal, here, best, n
  integer(1) :: level, rises(40)
  n = len(s) + command_argument_count()
  h = 0
  best = 0
  do j = 1, len(t)
    diagonal = 0
    do i = 1, n
      here = max(0, h(i - 1) - 2, diagonal + merge(3, -3, s(i:i) == t(j:j)), h(i) - 2)
      diagonal = h(i)
      h(i) = here
      best = max(best, here)
    end do
  end do
  if (best /= 13) error stop 1
  rises = [(int(mod(i, 7) + i, 1), i = 1, 40)]
  level = -9
  do i = 1, n + 31
    level = min(level + 2_1, 30_1, rises(i))
  end do
  if (level /= 30) error stop 2
  print '(a)', 'ok'
end program
