! flags: -fopenacc
! A procedure may divide a common block in its own way.
subroutine add(i)
  !$acc routine seq
  integer :: i
  integer :: whole(6)
  common /store/ whole
  whole(i) = whole(i) + i
end subroutine

program main
  implicit none
  integer :: a(2), b(4), i
  common /store/ a, b
  !$acc routine(add) seq
  a = 10
  b = 20
  !$acc data copy(/store/)
  !$acc parallel loop
  do i = 1, 6
    call add(i)
  end do
  !$acc end data
  !$acc enter data copyin(/store/)
  !$acc serial
  call add(6)
  !$acc end serial
  !$acc exit data copyout(/store/)
  !$acc serial
  a(1) = b(1)
  call add(3)
  b(2) = b(1)
  !$acc end serial
  if (any([a, b] /= [23, 12, 26, 26, 25, 32])) error stop
  print *, 'ok'
end program
