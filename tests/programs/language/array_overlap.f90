! The right side of an assignment is read before any of the left side changes.
program array_overlap
  implicit none
  integer, target :: a(6), m(3, 3)
  integer, pointer :: p(:)
  integer :: i, v(3)
  character(3) :: words(3)
  a = [(i, i=1, 6)]
  a(2:) = a(:5)
  if (any(a /= [1, 1, 2, 3, 4, 5])) error stop 1
  a = a(6:1:-1)
  if (any(a /= [5, 4, 3, 2, 1, 1])) error stop 2
  a = a + a(1)
  if (any(a /= [10, 9, 8, 7, 6, 6])) error stop 3
  p => a(1:5)
  a(2:6) = p
  if (any(a /= [10, 10, 9, 8, 7, 6])) error stop 4
  m = reshape([(i, i=1, 9)], [3, 3])
  m = transpose(m)
  if (any(m(:, 1) /= [1, 4, 7])) error stop 5
  m(1, :) = m(:, 1) + m(:, 3)
  if (any(m(1, :) /= [4, 10, 16])) error stop 6
  v = [3, 1, 2]
  v = v(v)
  if (any(v /= [2, 3, 1])) error stop 7
  v(v) = [10, 20, 30]
  if (any(v /= [30, 10, 20])) error stop 8
  v = [(v(4 - i), i=1, 3)]
  if (any(v /= [20, 10, 30])) error stop 9
  a = cshift(a, 2)
  if (any(a /= [9, 8, 7, 6, 10, 10])) error stop 10
  a(1:3) = sum(m, dim=1) - sum(a)
  if (any(a(1:3) /= [15, 23, 31] - 50)) error stop 11
  words = ['abc', 'def', 'ghi']
  words = words(1) (2:2)//words
  if (any(words /= ['bab', 'bde', 'bgh'])) error stop 12
  associate (b => a(2:6))
    a = [(i, i=1, 6)]
    b = a(1:5)
  end associate
  if (any(a /= [1, 1, 2, 3, 4, 5])) error stop 13
  m = reshape([(i, i=1, 9)], [3, 3])
  m(2:3, 1:2) = m(1:2, 2:3)
  if (any([m] /= [1, 4, 5, 4, 7, 8, 7, 8, 9])) error stop 14
  i = 1
  m(i:2, i + 1:3) = m(i + 1:3, i:2) + m(i:2, i:2)
  if (any([m] /= [1, 4, 5, 5, 9, 8, 11, 15, 9])) error stop 15
  a(2:5) = a(1:4) + a(3:6)
  if (any(a /= [1, 3, 4, 6, 8, 5])) error stop 16
  print '(a)', 'ok'
end program
