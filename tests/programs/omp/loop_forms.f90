! flags: -fopenmp
! Doacross loops, conditional lastprivate, tile and unroll.
program loop_forms
  use omp_lib
  implicit none
  integer :: i, j, n, a(0:40, 0:40), b(0:40, 0:40), chain(0:200), found, order(3, 5), owner(12)

  a = 1; b = 1
  !$omp parallel do num_threads(3) ordered(2) schedule(static, 1)
  do j = 1, 40
    do i = 1, 40
      !$omp ordered depend(sink: j - 1, i) depend(sink: j, i - 1)
      a(i, j) = mod(a(i - 1, j) + a(i, j - 1), 1009)
      !$omp ordered depend(source)
    end do
  end do
  do j = 1, 40
    do i = 1, 40
      b(i, j) = mod(b(i - 1, j) + b(i, j - 1), 1009)
    end do
  end do
  if (any(a /= b)) error stop 1

  chain = 0
  !$omp parallel do num_threads(2) ordered(1) schedule(dynamic)
  do i = 198, 0, -2
    !$omp ordered doacross(sink: omp_cur_iteration - 1)
    chain(i) = chain(i + 2) + 1
    !$omp ordered doacross(source:)
  end do
  if (chain(0) /= 100) error stop 2

  found = -1
  !$omp parallel num_threads(3)
  call find(40)
  !$omp end parallel
  if (found /= 80) error stop 3
  call find(1000)
  if (found /= 80) error stop 4
  !$omp simd lastprivate(conditional: found)
  do i = 1, 100
    if (mod(i, 7) == 0) found = i
  end do
  if (found /= 98) error stop 5

  n = 0
  !$omp tile sizes(2, 2)
  do j = 5, 1, -1
    do i = 1, 3
      n = n + 1
      order(i, j) = n
    end do
  end do
  if (any(order /= reshape([13, 14, 15, 9, 10, 12, 7, 8, 11, 3, 4, 6, 1, 2, 5], [3, 5]))) error stop 6

  a = 0
  !$omp target teams distribute parallel do collapse(2)
  !$omp tile sizes(8, 16)
  do j = 0, 40
    do i = 0, 40
      a(i, j) = a(i, j) + 1
    end do
  end do
  if (any(a /= 1)) error stop 7

  !$omp parallel do num_threads(2) schedule(static, 1)
  !$omp unroll partial(3)
  do i = 1, 12
    owner(i) = omp_get_thread_num()
  end do
  if (any(owner /= [0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1])) error stop 8
  !$omp unroll full
  do i = 1, 12
    owner(i) = i
  end do
  if (sum(owner) /= 78) error stop 9
  print '(a)', 'ok'
contains
  subroutine find(factor)
    integer, intent(in) :: factor
    integer :: k
    !$omp do lastprivate(conditional: found)
    do k = 1, 110
      if (mod(k, factor) == 0) found = k
    end do
  end subroutine
end program
