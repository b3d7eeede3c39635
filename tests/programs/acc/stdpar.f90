! flags: -fopenacc -stdpar
! devices: sim
! expect: pass
! Under -stdpar DO CONCURRENT runs on the device, against the mappings that directives made.
program main
  implicit none
  integer :: a(1000), i, total
  a = 1
  total = 0
  !$acc enter data copyin(a)
  do concurrent(i = 1:1000)
    a(i) = a(i) + i
  end do
  do concurrent(i = 1:1000) reduce(+:total)
    total = total + a(i)
  end do
  if (any(a /= 1) .or. total /= 501500) error stop 1
  !$acc exit data copyout(a)
  if (a(1000) /= 1001) error stop 2
  print '(a)', 'ok'
end program
