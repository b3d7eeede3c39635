! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! Each iteration of a collapsed nest runs once, whatever its steps, and in runs once there are millions.
program main
  implicit none
  integer :: small(-3:9, 5, 2:8), i, j, k
  integer(8) :: total
  small = 0
  !$acc parallel loop collapse(3)
  do k = 8, 2, -3
    do j = 1, 5
      do i = -3, 9, 2
        small(i, j, k) = small(i, j, k) + i*100 + j*10 + k
      end do
    end do
  end do
  if (any(small(::2, :, ::3) /= reshape([(((i*100 + j*10 + k, i = -3, 9, 2), j = 1, 5), k = 2, 8, 3)], [7, 5, 3]))) error stop 1
  if (count(small /= 0) /= 105) error stop 2
  total = 0
  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, 1025
    do i = 1, 2047
      total = total + i*j
    end do
  end do
  if (total /= 525825_8*2096128) error stop 3
  print '(a)', 'ok'
end program
