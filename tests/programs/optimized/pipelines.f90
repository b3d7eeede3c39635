! flags: -fopenmp -fopenacc
! devices: host sim
! env: OMP_NUM_THREADS=3
! Neighbouring kernels may go through large arrays together, but only where nothing can tell.
program pipelines
  implicit none
  integer, parameter :: long = 2500003, side = 130
  real(8), allocatable :: x(:), y(:), first(:), u(:, :, :), w(:, :, :), a(:, :), b(:, :)
  real(8) :: total, totals(3), carried
  integer :: i, j, k, round, regions
  integer(8) :: row

  allocate (x(0:long + 1), y(0:long + 1), u(side, side, side), w(side, side, side), a(2000, 1001), b(2000, 1001))
  do round = 1, 3
    ! The bits of math and of a sum do not depend on the direction.
    x = [(i/9d0, i = 0, long + 1)]
    y = 0
    !$acc parallel loop
    do row = 1, long
      y(row) = y(row) + sin(x(row - 1)) + x(row + 1)
    end do
    !$acc parallel loop
    do i = 1, long
      x(i) = cos(y(i + 1)) - y(i - 1)
    end do
    if (round == 1) first = x
    if (any(x /= first) .or. abs(x(long/3) - cos(y(long/3 + 1)) + y(long/3 - 1)) > 1d-9) error stop 1
    if (any(abs(y(1:long) - [(sin((i - 1)/9d0) + (i + 1)/9d0, i = 1, long)]) > 1d-9)) error stop 2
    total = 7
    !$omp parallel do
    do i = 1, long
      y(i) = y(i) - x(i)
    end do
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, long
      total = total + y(i)/7
    end do
    totals(round) = total
    if (total /= totals(1) .or. abs(total*7/sum(y) - 1) > 1d-12) error stop 3

    u = 0
    !$acc kernels
    do k = 1, side
      u(:, :, k) = u(:, :, k) + k
    end do
    do k = 3, side - 2
      w(:, :, k) = u(:, :, k - 2)*u(:, :, k + 2)
    end do
    do k = 3, side - 2
      u(:, :, k) = w(:, :, k) + 4
    end do
    !$acc end kernels
    if (any([(any(u(:, :, k) /= k*k), k = 3, side - 2)])) error stop 4

    ! One loop runs through two columns at a time.
    a = 0
    !$omp parallel do
    do j = 1, 1001
      a(:, j) = a(:, j) + j
    end do
    !$omp parallel do
    do j = 1, 1000
      b(1, j) = sum(a(:, j:j + 1))
    end do
    if (any(b(1, :1000) /= [(2000*(2*j + 1), j = 1, 1000)])) error stop 5

    ! What each thread does once, or carries from row to row, is not done in pieces.
    regions = 0
    !$omp parallel reduction(+:regions)
    regions = regions + 1
    !$omp do
    do j = 1, 1001
      b(:, j) = a(:, j)
    end do
    !$omp do
    do j = 1, 1001
      a(:, j) = b(:, j) + 1
    end do
    !$omp end parallel
    if (regions /= 3) error stop 6
    carried = 0
    !$omp parallel do
    do j = 1, 999
      a(:, j) = 1
    end do
    !$omp parallel do schedule(static) firstprivate(carried)
    do j = 1, 999
      carried = carried + a(1, j)
      b(:, j) = carried
    end do
    if (any(b(5, :999) /= [(mod(j, 333) + 1, j = 0, 998)])) error stop 7
  end do
  print '(a)', 'ok'
end program
