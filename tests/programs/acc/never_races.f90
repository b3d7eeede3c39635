! flags: -fopenacc
! devices: host sim
! expect: pass
! Regions that leave a clause out, or that set a shared variable beside a gang loop, still give the sequential result.
program main
  implicit none
  integer, parameter :: n = 200000
  integer :: i, total, top
  integer, allocatable :: a(:)
  allocate(a(n), source=1)
  total = 0; top = 0
  !$acc parallel loop
  do i = 1, n
    total = total + a(i)
    top = max(top, i)
  end do
  if (total /= n .or. top /= n) error stop 1
  !$acc parallel copy(total)
  total = 7
  !$acc loop gang reduction(+:total)
  do i = 1, n
    total = total + a(i)
  end do
  !$acc end parallel
  if (total /= n + 7) error stop 2
  !$acc parallel
  a(n) = a(n) + 1
  !$acc loop
  do i = 1, n - 1
    a(i) = 3
  end do
  !$acc end parallel
  if (a(n) /= 2 .or. any(a(:n-1) /= 3)) error stop 3
  !$acc parallel loop auto
  do i = 2, n
    a(i) = a(i - 1) + 1
  end do
  if (a(n) /= n + 2) error stop 4
  print '(a)', 'ok'
end program
