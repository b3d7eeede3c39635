! flags: -fopenacc
! devices: host sim
! Each particle adds up its terms in order, though several particles run at once.
program widened_sums
  implicit none
  integer, parameter :: n = 203
  real(8) :: x(n), f(n), total, d
  integer :: i, j, m

  x = [(mod(i*37, 101), i=1, n)]
  m = n
  !$acc parallel loop private(total, d)
  do i = 1, m
    total = 0
    do j = 1, m
      if (j == i) cycle
      d = x(i) - x(j)
      total = (total/2) + d
    end do
    f(i) = total
  end do
  do i = 1, n
    total = 0
    do j = 1, n
      if (j /= i) total = (total/2) + (x(i) - x(j))
    end do
    if (f(i) /= total) error stop 1
  end do
  print '(a)', 'ok'
end program
