! flags: -fopenacc -fsanitize=offload
! devices: sim
! What a mask or a condition leaves out is not read, and each way of setting a variable makes it current.
program main
  real :: a(8), b(8), total
  character(8) :: text
  logical :: low(8)
  integer :: i, n
  low = [(i <= 4, i = 1, 8)]
  a = 1
  text = 'old'
  !$acc data copyin(a, text)
  !$acc kernels
  a(5:) = 2
  text = 'new'
  !$acc end kernels
  total = sum(a, mask=low)
  where (low) b = a
  do i = 1, 8
    if (i > 4) exit
    total = total + a(i)
  end do
  do i = 1, 8
    if (low(i)) total = total + a(i)
  end do
  call random_number(a(5:6))
  write (text, '(a)') '2 3 4'
  read (text, *) n, (a(6 + i), i = 1, n)
  call fill(a(1:8:2))
  if (total /= 12 .or. sum(a) < 0 .or. text /= '2 3 4') error stop 1
  !$acc end data
  print '(a)', 'ok'
contains
  subroutine fill(x)
    real :: x(4)
    x(1) = 0
  end subroutine
end program
