! flags: -fopenacc
! devices: host sim
! expect: pass
! A kernels construct computes what its statements would on one thread, whichever loops it shares.
program main
  implicit none
  integer, parameter :: n = 100000
  integer, allocatable, target :: a(:), b(:)
  integer, pointer :: shifted(:)
  integer :: grid(200, 300), i, j, t, total, found, step, pair(2)
  allocate(a(n), b(n))
  total = 0; found = 0
  !$acc kernels
  a = 1
  do i = 1, n
    t = a(i) + i
    b(i) = t
    total = total + a(i)
  end do
  do i = 2, n
    a(i) = a(i - 1) + 1
  end do
  do i = 1, n
    if (mod(i, 30000) == 0) found = i
  end do
  !$acc end kernels
  if (t /= n + 1 .or. total /= n .or. found /= 90000) error stop 1
  if (any(a /= [(i, i = 1, n)]) .or. any(b /= a + 1)) error stop 2
  grid = 0
  !$acc kernels num_gangs(2)
  do step = 1, 3
    do j = 1, 300
      do i = 1, 200
        t = step*j
        grid(i, j) = grid(i, j) + t
      end do
    end do
    grid(1, :) = grid(2, :)
  end do
  total = sum(grid(:, 1))
  !$acc end kernels
  if (total /= 1200 .or. any(grid(1, :) /= [(6*j, j = 1, 300)])) error stop 3
  shifted => a(2:)
  a = 0
  !$acc kernels copy(a)
  do i = 1, n - 1
    shifted(i) = a(i) + 1
  end do
  !$acc end kernels
  if (a(n) /= n - 1) error stop 4
  !$acc kernels loop independent
  do i = 1, n
    b(a(i) + 1) = -i
  end do
  if (any(b /= -a - 1)) error stop 5
  !$acc kernels
  do concurrent(i = 1:n)
    pair = [i, 1]
    b(i) = sum(pair)
  end do
  do i = 1, n
    if (b(i) > 50) exit
  end do
  found = i
  !$acc end kernels
  if (any(b /= a + 2) .or. found /= 50) error stop 6
  print '(a)', 'ok'
end program
