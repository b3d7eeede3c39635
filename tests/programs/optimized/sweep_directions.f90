! flags: -fopenmp -fopenacc
! devices: host sim
! env: OMP_NUM_THREADS=3
! A thread may run its share of a long nest from either end, but only where nothing can tell.
program sweep_directions
  use omp_lib, only: omp_get_thread_num
  implicit none
  integer, parameter :: n = 301, m = 1002, share = m/3
  real(8), allocatable :: a(:, :), b(:, :), first(:, :), cube(:, :, :)
  real(8) :: total, totals(4), carried
  integer :: i, j, k, round, rows, last, lasts(0:2)

  allocate (a(n, m), b(n, m), cube(130, 130, 23), source=0d0)
  b = reshape([(mod(i, 97)/7d0, i = 1, n*m)], shape(b))
  do round = 1, 4
    ! Each iteration runs once, however the share divides into pieces.
    rows = m - 37*(round - 1)
    a = 0
    !$acc parallel loop
    do j = rows, 1, -1
      do i = 1, n
        a(i, j) = a(i, j) + j
      end do
    end do
    !$omp parallel do collapse(2)
    do j = 1, rows
      do i = 1, n
        a(i, j) = a(i, j) + i
      end do
    end do
    !$omp parallel do
    do k = 1, size(cube, 3), 2
      do j = 1, 130
        do i = 1, 130
          cube(i, j, k) = cube(i, j, k) + k
        end do
      end do
    end do
    if (any(a /= reshape([((merge(i + j, 0, j <= rows), i = 1, n), j = 1, m)], shape(a)))) error stop 1
    if (any(cube /= spread(spread([(round*k*mod(k, 2), k = 1, 23)], 1, 130), 1, 130))) error stop 2
  end do

  do round = 1, 4
    ! The bits of math and of sums repeat.
    !$omp parallel do collapse(2)
    do j = 1, m
      do i = 1, n
        a(i, j) = sin(b(i, j))
      end do
    end do
    if (round == 1) first = a
    if (any(a /= first)) error stop 3
  end do
  do round = 1, 4
    total = 0
    if (mod(round, 2) == 0) call turn()
    !$omp parallel do reduction(+:total)
    do j = 1, m
      do i = 1, n
        a(i, j) = b(i, j)
        total = total + first(i, j)
      end do
    end do
    totals(round) = total
  end do
  if (any(totals /= totals(1))) error stop 4

  do round = 1, 3
    ! A static schedule keeps each thread's iterations in order.
    a = 1
    !$omp parallel do schedule(static)
    do j = 1, m
      do i = 1, n
        if (mod(j, share) /= 1) a(i, j) = a(i, j - 1) + 1
      end do
    end do
    if (any(a(7, :) /= [(mod(j, share) + 1, j = 0, m - 1)])) error stop 5
    carried = 0
    !$omp parallel do schedule(static) firstprivate(carried)
    do j = 1, m
      carried = carried + 1
      do i = 1, n
        a(i, j) = carried
      end do
    end do
    if (any(a(9, :) /= [(mod(j, share) + 1, j = 0, m - 1)])) error stop 6
    !$omp parallel private(last)
    !$omp do schedule(static)
    do j = 1, m
      last = j
      do i = 1, n
        a(i, j) = last
      end do
    end do
    lasts(omp_get_thread_num()) = last
    !$omp end parallel
    if (any(lasts /= [1, 2, 3]*share)) error stop 7
    !$omp parallel do lastprivate(last)
    do j = 1, m
      last = j
      do i = 1, n
        a(i, j) = last
      end do
    end do
    if (last /= m) error stop 8
    call turn()
  end do

  ! A lone thread runs each iteration once too, and in order if only a directive calls them independent.
  do round = 1, 4
    a = 0
    !$omp parallel do if(round < 0)
    do j = 1, m - round
      do i = 1, n
        a(i, j) = a(i, j) + j
      end do
    end do
    if (any(a /= spread([(merge(j, 0, j <= m - round), j = 1, m)], 1, n))) error stop 9
    !$omp parallel loop if(round < 0)
    do j = 2, m
      do i = 1, n
        a(i, j) = a(i, j - 1) + 1
      end do
    end do
    if (any(a /= spread([(j, j = 1, m)], 1, n))) error stop 10
  end do
  print *, 'ok'
contains
  subroutine turn()
    integer :: row, column
    !$omp parallel do
    do column = 1, m
      do row = 1, n
        a(row, column) = 0
      end do
    end do
  end subroutine
end program
