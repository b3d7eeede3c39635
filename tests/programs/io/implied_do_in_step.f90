! Implied DOs whose subscript is the index with an offset or a factor.
program implied_do_in_step
  implicit none
  integer :: a(-2:12), m(3, 4), i, j, k, n
  integer(1) :: small
  character(60) :: line

  a = [(i, i=-2, 12)]
  m = reshape(a(1:), shape(m))
  k = 3
  n = 0
  write (line, '(*(i0, 1x))') (a(i + 1), i=0, 3), (a(k - i), i=1, 5, 2), (a(2*i - 1), i=3, 1, -1), (a(-3*(i - k)), i=1, 3)
  if (line /= '1 2 3 4 2 0 -2 5 3 1 6 3 0' .or. i /= 4) error stop 1
  write (line, '(*(i0, 1x))') (a(i + k), i=1, n), (a(i + 1), i=1, huge(i) - 2, huge(i) - 2), (a(2*small), small=1, 6, 5)
  if (line /= '2 2 12') error stop 2
  write (line, '(*(i0, 1x))') ((m(i + 1, 5 - j), i=1, 2), j=1, 2), ((a(i + 3*j), i=0, 1), j=1, 2), (a(i + i), i=1, 2), (m(i + 1, i), i=1, 2)
  if (line /= '11 12 8 9 3 4 6 7 2 4 2 6') error stop 3

  line = '2 7 8 9'
  a = 0
  read (line, *) k, (a(k + 2*i), i=0, 2)
  if (any(a(1:7) /= [0, 7, 0, 8, 0, 9, 0])) error stop 4
  ! The first item changes where the others go.
  a = 0
  read (line, *) (a(i + a(0)), i=0, 2)
  if (any(a(0:4) /= [2, 0, 0, 7, 8])) error stop 5
  print '(a)', 'ok'
end program
