! flags: -march=native
! Shifts that run in segments, and WHERE constructs that run as one loop.
program shifts
  implicit none
  integer, allocatable :: a(:, :), b(:, :), want(:, :), v(:)
  integer :: n, s, t, i

  do n = 1, 41, 10
    a = reshape([(i, i = 1, 2*n)], [n, 2])
    want = a
    do s = -n - 2, n + 2
      t = 3 - 2*s
      do i = 1, n
        want(i, :) = a(wrapped(i + s), :) + 100*a(wrapped(i + t + 1), :) + 10000*ended(i + s) - ended(i - t)
      end do
      b = cshift(a, s) + 100*cshift(cshift(a, t), 1) + 10000*eoshift(a, s, [7, 8]) - eoshift(a, -t, [7, 8])
      if (any(b /= want)) error stop 1
      b = a
      b = cshift(b, s) - cshift(a, s)
      if (any(b /= 0)) error stop 2
    end do
  end do

  v = [(i, i = 1, 40)]
  where (v > 30)
    v = v - 30
    a(:40, 1) = v
  elsewhere (v > 20)
    v = -v
  elsewhere
    a(:40, 1) = size(a)
  end where
  if (any(v /= [(i, i = 1, 20), (-i, i = 21, 30), (i, i = 1, 10)])) error stop 3
  if (any(a(:, 1) /= [(82, i = 1, 20), (i, i = 21, 30), (i, i = 1, 10), 41])) error stop 4
  v = [(i, i = 1, 40)]
  where (v(:39) > 0)
    v(2:) = 0
    a(:39, 1) = v(:39)
  end where
  if (any(a(:39, 1) /= [1, (0, i = 2, 39)])) error stop 5
  v = 1
  where (v > 0)
    v = 2
    a(:40, 1) = sum(v)
  end where
  if (any(a(:40, 1) /= 80)) error stop 6
  print *, 'ok'
contains
  integer function wrapped(i)
    integer, intent(in) :: i
    wrapped = modulo(i - 1, n) + 1
  end function
  function ended(i) result(row)
    integer, intent(in) :: i
    integer :: row(2)
    row = [7, 8]
    if (i >= 1 .and. i <= n) row = a(i, :)
  end function
end program
