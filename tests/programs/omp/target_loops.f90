! flags: -fopenmp
! devices: host sim
! expect: pass
! Each way of spelling an offloaded loop runs every iteration once.
program main
  implicit none
  integer, parameter :: n = 500, m = 60
  integer :: a(n, m), i, j, total
  a = 0
  !$omp target teams distribute parallel do simd collapse(2) simdlen(4)
  do j = 1, m
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp target teams distribute dist_schedule(static, 4)
  do j = 1, m
    !$omp parallel do
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp target teams loop
  do j = 1, m
    !$omp loop bind(thread)
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp target parallel loop collapse(2) order(concurrent)
  do j = m, 1, -1
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$omp target simd safelen(2)
  do j = 1, m
    a(:, j) = a(:, j) + 1
  end do
  !$omp target nowait depend(inout: a)
  !$omp teams num_teams(3) thread_limit(2)
  !$omp distribute parallel do schedule(dynamic, 2)
  do j = 1, m
    a(:, j) = a(:, j) + 1
  end do
  !$omp end teams
  !$omp end target
  !$omp taskwait
  if (any(a /= 6)) error stop 1

  total = 0
  !$omp target teams distribute parallel do num_teams(3) reduction(+:total)
  do j = 1, m
    total = total + a(1, j)
  end do
  !$omp target teams distribute reduction(+:total)
  do j = 1, m
    !$omp parallel do reduction(+:total)
    do i = 1, n
      total = total + 1
    end do
  end do
  !$omp target teams map(tofrom: total)
  !$omp loop reduction(+:total)
  do j = 1, m
    total = total + 1
  end do
  !$omp end target teams
  !$omp target teams loop reduction(+:total)
  do j = 1, m
    total = total + 1
  end do
  if (total /= m*(n + 8)) error stop 2
  print '(a)', 'ok'
end program
