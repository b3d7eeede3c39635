! Loops count right at the ends of the integers, and arithmetic keeps parentheses, zeros and ranges.
program loops_and_arithmetic
  implicit none
  integer :: i, n, step
  integer(1) :: b
  real(8), volatile :: x, y
  complex(8), volatile :: z, w
  n = 0
  do i = huge(i) - 2, huge(i) - 1
    n = n + 1
  end do
  do b = -127_1, 100_1, 100_1
    n = n + 10
    if (b == 73) exit
  end do
  step = -4
  do i = 10, 1, step
    step = 1
    n = n + 100
  end do
  if (n /= 332 .or. i /= -2) error stop 1
  do i = 5, 4
    error stop 2
  end do
  if (i /= 5) error stop 3
  x = 1d16
  y = 1
  if ((x + y) - x /= 0) error stop 4
  x = 0
  if (sign(1d0, -x) /= -1) error stop 5
  n = -3
  x = 2
  if (x**n /= 0.125d0 .or. 2**n /= 0 .or. (-1)**n /= -1 .or. n**3 /= -27) error stop 6
  z = (1d300, 1d300)
  w = (1d300, -1d300)
  if (z/w /= (0, 1)) error stop 7
  z = (0, 1)
  if (z**n /= (0, 1) .or. abs(exp(z*acos(-1d0)) + 1) > 1d-15) error stop 8
  select case (n)
  case (:-4, 0)
    error stop 9
  case (-3:-1)
  case default
    error stop 10
  end select
  print '(a)', 'ok'
end program
