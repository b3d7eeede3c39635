! flags: -fopenacc -fsanitize=offload
! devices: sim
! Queues may share an array element by element, and waits order them through one another.
program main
  use openacc
  integer :: a(100), b(100), order(50), i, step
  order = [(2*i, i = 1, 50)]
  !$acc data create(a, b) copyin(order)
  do step = 1, 300
    !$acc parallel loop async(1)
    do i = 1, 99, 2
      a(i) = step
    end do
    !$acc parallel loop async(2)
    do i = 1, 50
      a(order(i)) = step
    end do
    !$acc wait(1) async(2)
    !$acc parallel loop wait(2) async(3)
    do i = 1, 100
      b(i) = a(101 - i)
    end do
    call acc_wait_async(3, 1)
    call acc_wait_async(3, 2)
  end do
  !$acc update self(b) async(1)
  do while (.not. acc_async_test(1))
  end do
  if (any(b /= 300)) error stop 1
  !$acc end data
  print '(a)', 'ok'
end program
