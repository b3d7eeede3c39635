! flags: -fopenmp -fsanitize=offload
! devices: sim
! env: FERRY_SIM_DEVICES=2
! Each device has its own copy of a work array, and the host collects them in turn.
program main
  integer :: work(10), total, d
  do d = 0, 1
    !$omp target enter data map(alloc: work) device(d)
    !$omp target device(d)
    work = d + 1
    !$omp end target
  end do
  total = 0
  do d = 0, 1
    !$omp target update from(work) device(d)
    total = total + sum(work)
  end do
  if (total /= 30) error stop 1
  print '(a)', 'ok'
end program
