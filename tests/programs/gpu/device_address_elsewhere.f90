! flags: -fopenacc
! A variable has a device address only inside the construct that says so.
program device_address_elsewhere
  implicit none
  integer :: alpha, table(100), a(100), i
  alpha = 2
  table = 3
  !$acc data copyin(alpha, table) copyout(a)
  !$acc host_data use_device(alpha, table)
  !$acc parallel loop
  do i = 1, 100
    a(i) = alpha*table(i)
  end do
  !$acc end host_data
  !$acc end data
  alpha = 10
  table = 4
  !$acc parallel loop firstprivate(table)
  do i = 1, 100
    a(i) = a(i) + alpha*table(i)
  end do
  if (any(a /= 46)) error stop 1
  print '(a)', 'ok'
end program
