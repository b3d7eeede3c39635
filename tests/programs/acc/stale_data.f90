! flags: -fopenacc
! devices: sim
! expect: pass
! Data moves only where a clause or an update says so.
program main
  implicit none
  integer :: a(8), b(8), c(8), i, flag
  logical :: off
  a = 1; b = 2; c = 3; off = .false.
  !$acc data copyin(a) copyout(b(2:7)) create(c)
  a = 5
  !$acc parallel loop default(present)
  do i = 2, 7
    c(i) = a(i) + 10
    b(i) = c(i)
  end do
  if (any(b /= 2) .or. any(c /= 3)) error stop 1
  !$acc update self(c(2:3)) async
  !$acc wait
  !$acc update device(a) if(off)
  !$acc update device(a(7:))
  !$acc serial
  b(6:7) = a(6:7)
  !$acc end serial
  !$acc end data
  if (any(b /= [2, 11, 11, 11, 11, 1, 5, 2]) .or. any(c /= [3, 11, 11, 3, 3, 3, 3, 3])) error stop 2
  !$acc update host(a) if_present

  flag = 1
  !$acc enter data copyin(a, flag)
  !$acc enter data copyin(a)
  !$acc kernels if(off)
  a(1) = 20
  !$acc end kernels
  !$acc serial self
  a(2) = 30
  !$acc end serial
  if (any(a(:2) /= [20, 30])) error stop 3
  flag = 2
  !$acc kernels
  a(3) = flag
  !$acc end kernels
  !$acc serial no_create(c)
  a(4) = flag
  !$acc end serial
  !$acc exit data copyout(a) delete(flag) finalize
  if (any(a(:4) /= [5, 5, 1, 2])) error stop 4
  print '(a)', 'ok'
end program
