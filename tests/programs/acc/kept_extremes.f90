! flags: -fopenacc
! An IF that keeps the greatest or least value is a reduction, unless it also keeps something else.
program kept_extremes
  implicit none
  integer, parameter :: n = 100000
  real :: a(n), high, low
  integer :: i, place

  a = [(mod(i*37, 1001), i=1, n)]
  a(7) = 2000
  a(n - 7) = -5
  high = 0
  low = 0
  !$acc kernels
  do i = 1, n
    if (a(i) > high) high = a(i)
    if (low >= a(i)) then
      low = a(i)
    end if
  end do
  !$acc end kernels
  if (high /= 2000 .or. low /= -5) error stop 1

  high = 0
  !$acc kernels
  do i = 1, n
    if (a(i) > high) then
      high = a(i)
      place = i
    end if
  end do
  !$acc end kernels
  if (high /= 2000 .or. place /= 7) error stop 2

  low = 0
  a(2:n:50) = transfer(-1, 1.) ! a NaN is never the least
  !$acc parallel loop
  do i = 1, n
    if (a(i) < low) low = a(i)
  end do
  if (low /= -5) error stop 3
  print '(a)', 'ok'
end program
