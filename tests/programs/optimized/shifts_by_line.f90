! flags: -march=native
! Shifts with an amount for each line.
program shifts_by_line
  implicit none
  integer, allocatable :: a(:, :, :), b(:, :, :), turned(:, :, :), ended(:, :, :), t(:, :, :)
  integer(8), allocatable :: s(:, :)
  integer :: m, n, i, j, k

  do m = 0, 40, 5
    do n = 0, 9, 3
      a = reshape([(i, i=1, 2*m*n)], [m, n, 2])
      s = reshape([(amount(i), i=1, 2*n)], [n, 2])
      turned = a
      ended = a
      do concurrent(i=1:m, j=1:n, k=1:2)
        turned(i, j, k) = a(modulo(i - 1 + s(j, k), int(m, 8)) + 1, j, k)
        ended(i, j, k) = -j
        if (i + s(j, k) >= 1 .and. i + s(j, k) <= m) ended(i, j, k) = a(i + s(j, k), j, k)
      end do
      b = cshift(a, s)
      if (any(b /= turned)) error stop 1
      b = 1000*eoshift(a, s, spread([(-j, j=1, n)], 2, 2)) + cshift(a, s) - cshift(cshift(a, -s), s)
      if (any(b /= 1000*ended + turned - a)) error stop 2
      b(m:1:-1, n:1:-1, :) = cshift(a(m:1:-1, n:1:-1, :), -s(n:1:-1, :))
      if (any(b /= turned)) error stop 3
      t = reshape(a, [n, m, 2], order=[2, 1, 3])
      t = cshift(t, s, 2)
      if (any(t /= reshape(turned, [n, m, 2], order=[2, 1, 3]))) error stop 4
      k = 1
      b = cshift(a, s, k)
      if (any(b /= turned)) error stop 5
    end do
  end do
  print *, 'ok'
contains
  integer(8) function amount(i)
    integer, intent(in) :: i
    integer(8) :: amounts(9)
    amounts = [integer(8) :: 1, -1, 0, m, -m, m - 1, 3*m + 2, -m - 1, 2_8**40 + 1]
    amount = amounts(mod(i, 9) + 1)
  end function
end program
