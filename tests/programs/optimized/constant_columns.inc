! Loops down columns of the length rows, whether or not that is a constant.
real(8), intent(in) :: a(rows, n)
real(8), intent(inout) :: b(rows, n)
integer, intent(in) :: s(n), x(n)
real(8) :: t
integer :: i, j

select case (form)
case (1)
  b = a(:, x)*2 + b
case (2)
  b(2:, :) = a(2:, :) - a(:rows - 1, :)
case (3)
  b = cshift(a, s)
case (4)
  where (a > spread(s, 1, rows)) b = a
case (5)
  b(1, :) = sum(a, 1, a == a)
case (6)
  do concurrent(j=1:n, i=1:rows)
    if (a(i, j) > s(j)) b(i, j) = a(i, j) + i
  end do
case (7)
  do j = 1, n
    b(:, j) = merge(a(:, j), 2*b(:, j), a(:, j) > s(j))
  end do
case (8)
  do j = 1, n
    do i = 1, rows
      if (a(i, j) > s(j)) b(i, j) = a(i, j) + 1
    end do
    b(1, j) = b(1, j) + i
  end do
case (9) ! each element needs the one before
  do j = 1, n
    do i = 2, rows
      if (a(i, j) > 0) b(i, j) = b(i - 1, j) + s(j)
    end do
  end do
case (10) ! a scalar is carried, and another is used afterwards
  do j = 1, n
    t = 0
    do i = 1, rows
      if (a(i, j) > 0) t = t + a(i, j)
      b(i, j) = t
    end do
    do i = 1, rows
      t = a(i, j) + s(j)
      if (t > 1) b(i, j) = b(i, j) - t
    end do
    b(1, j) = t
  end do
case (11) ! each column needs the one before
  do j = 2, n
    do i = 1, rows
      if (a(i, j) > 0) b(i, j) = b(i, j - 1) + 1
    end do
  end do
case (12)
  b = anint(100*exp(a(:, x)/4))
end select
