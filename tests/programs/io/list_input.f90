! Separators, null values, repeat counts and strings in list-directed input.
program list_input
  implicit none
  character(40) :: lines(3)
  character(8) :: quoted, bare
  integer :: k(6), stat
  real(8) :: x(3)
  complex :: z
  logical :: flag

  k = -1
  lines = [character(40) :: '1, ,2*3', '', '4 / 5']
  read (lines, *) k
  if (any(k /= [1, -1, 3, 3, 4, -1])) error stop 1

  lines = [character(40) :: '"say ""a""" b (1.5,', '-2) T 1d2 .5', '-3+1']
  read (lines, *) quoted, bare, z, flag, x
  if (quoted /= 'say "a"' .or. bare /= 'b' .or. z /= (1.5, -2) .or. .not. flag) error stop 2
  if (any(x /= [100d0, 0.5d0, -30d0])) error stop 3

  lines(1) = '1,5; 2,25'
  read (lines(1), *, decimal='comma') x(1:2)
  if (any(x(1:2) /= [1.5d0, 2.25d0])) error stop 4

  lines(1) = '1 x'
  read (lines(1), *, iostat=stat) k(1:2)
  if (stat <= 0) error stop 5
  lines(1) = '1'
  read (lines(1), *, iostat=stat) k(1:2)
  if (.not. is_iostat_end(stat)) error stop 6
  print *, 'ok'
end program
