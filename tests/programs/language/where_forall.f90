! Masks are evaluated once, and each statement finishes before the next starts.
program where_forall
  implicit none
  integer :: a(6), b(6), m(3, 3), i, j
  a = [3, 0, -2, 5, 0, 8]
  b = 0
  where (a > 0)
    a = -a
    b = 60/a
  elsewhere(a == 0)
    b = 1
    where (cshift(a, 1) < -3) b = 2
  elsewhere
    b = sum(a)
  end where
  if (any(a /= [-3, 0, -2, -5, 0, -8]) .or. any(b /= [-20, 1, -18, -12, 2, -7])) error stop 1
  where (a(6:1:-1) /= 0) a = 100/a(6:1:-1)
  if (any(a /= [-12, 0, -20, -50, 0, -33])) error stop 2
  a = [(i, i=1, 6)]
  forall (i=2:6) a(i) = a(i - 1)
  if (any(a /= [1, 1, 2, 3, 4, 5])) error stop 3
  m = reshape([(i, i=1, 9)], [3, 3])
  forall (i=1:3, j=1:3, i /= j) m(i, j) = m(j, i)
  if (any(m(:, 1) /= [1, 4, 7])) error stop 4
  forall (i=1:6, a(i) > 2)
    a(i) = 0
    b(i) = i
  end forall
  if (any(b(4:) /= [4, 5, 6])) error stop 5
  forall (j=1:3)
    forall (i=1:j) m(i, j) = 0
  end forall
  if (sum(m) /= 4 + 7 + 8) error stop 6
  forall (j=1:3) m(:, j) = m(:, 4 - j)
  if (any(m(:, 3) /= [0, 4, 7])) error stop 7
  a = [2, 3, 1, 5, 6, 4]
  forall (i=1:6) a(a(i)) = i
  if (any(a /= [3, 1, 2, 6, 4, 5])) error stop 8
  print '(a)', 'ok'
end program
