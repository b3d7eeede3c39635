! flags: -fopenacc
! devices: host sim
! expect: pass
! Gang, worker, vector and sequential loops, with collapse and tile, run each iteration once.
program main
  implicit none
  integer, parameter :: n = 300, m = 40
  integer :: a(n, m), i, j, k, step
  a = 0
  step = -3
  !$acc parallel loop gang num_workers(2) vector_length(32)
  do j = 1, m
    !$acc cache(a(:, j))
    !$acc loop worker vector
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$acc parallel loop collapse(2) async(1)
  do j = 1, m
    do i = n, 1, -1
      if (i == 7) cycle
      a(i, j) = a(i, j) + 10
    end do
  end do
  !$acc wait(1)
  !$acc parallel loop tile(8, *) wait
  do j = 1, m
    do i = 1, n
      a(i, j) = a(i, j) + 100
    end do
  end do
  !$acc parallel loop vector
  do i = n, 1, step
    !$acc loop seq
    do k = 1, m
      a(i, k) = a(i, k) + 1000
    end do
  end do
  do i = 1, n
    if (any(a(i, :) /= 101 + merge(0, 10, i == 7) + merge(1000, 0, mod(i, 3) == 0))) error stop 1
  end do
  a = 0
  !$acc parallel loop collapse(2)
  do j = 1, m
    do i = 1, j
      a(i, j) = a(i, j) + 1
    end do
  end do
  if (sum(a) /= m*(m + 1)/2) error stop 2
  !$acc parallel loop device_type(nvidia) vector_length(128) device_type(*) vector_length(8)
  do concurrent(j = 1:m, i = 1:n, i > j)
    a(i, j) = 1
  end do
  if (any(a /= 1)) error stop 3
  print '(a)', 'ok'
end program
