! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! Only the elements that the gather reads belong to its queue.
program main
  integer :: a(9), b(3), which(3), i
  a = 0; which = [7, 2, 5]
  !$acc data copyin(a, which) create(b)
  !$acc parallel loop async(1)
  do i = 1, 3
    b(i) = a(which(i))
  end do
  !$acc update device(a(3:4), a(6:6)) async(2)
  !$acc update device(a(5:5)) async(2) ! report: pending-access
  !$acc wait
  !$acc end data
end program
