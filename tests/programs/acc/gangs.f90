! flags: -fopenacc
! devices: host sim
! expect: pass
! Each gang has its own private and firstprivate copies, and a reduction counts the gangs.
program main
  implicit none
  integer :: gangs, seed(3), seen(4), scratch(100), sums(500), i, j, scale
  real, allocatable :: work(:)
  gangs = 0
  !$acc parallel num_gangs(4) reduction(+:gangs)
  gangs = gangs + 1
  !$acc end parallel
  if (gangs /= 4) error stop 1
  seed = [1, 2, 3]
  !$acc parallel num_gangs(4) firstprivate(seed)
  !$acc loop gang
  do i = 1, 4
    seed(2) = seed(2) + i
    seen(i) = sum(seed)
  end do
  !$acc end parallel
  if (any(seen /= [7, 8, 9, 10]) .or. any(seed /= [1, 2, 3])) error stop 2
  allocate(work(0:9))
  scale = 2
  !$acc parallel loop private(scratch, work)
  do i = 1, size(sums)
    scale = i
    do j = 1, size(scratch)
      scratch(j) = scale
    end do
    work = 1
    sums(i) = sum(scratch) + nint(sum(work)) + lbound(work, 1)
  end do
  if (any(sums /= [(100*i + 10, i = 1, size(sums))]) .or. scale /= 2) error stop 3
  print '(a)', 'ok'
end program
