! flags: -fopenacc -fopenmp
! Nests of parallel loops that a GPU may run as one, and those that only look so.
module nests
  implicit none
  type grid
    integer :: nx, ny
    integer, allocatable :: u(:, :)
  end type
contains
  subroutine three_levels(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n + 1, 3)
    integer :: i, j, k, row, plane, total, most
    total = 0
    most = 0
    !$acc parallel loop gang private(plane) reduction(+:total) reduction(max:most)
    do k = 3, 1, -1
      plane = n*(n + 1)*(k - 1)
      !$acc loop worker private(row) reduction(+:total) reduction(max:most)
      do j = 1, n + 1
        row = plane + n*(j - 1)
        !$acc loop vector reduction(+:total) reduction(max:most)
        do i = 1, n
          a(i, j, k) = row + i
          total = total + a(i, j, k)
          most = max(most, a(i, j, k))
        end do
      end do
    end do
    if (any([a] /= [(i, i = 1, size(a))]) .or. total /= sum(a) .or. most /= size(a)) error stop 1
    total = 0
    !$acc kernels
    do k = 1, 3
      do j = 1, n + 1
        do i = 1, n
          total = total + a(i, j, k)
        end do
      end do
    end do
    !$acc end kernels
    if (total /= sum(a)) error stop 2
  end subroutine

  subroutine some_directives(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 3)
    integer :: i, j, k
    !$acc kernels
    do k = 1, 3
      !$acc loop
      do j = 1, n
        do i = 1, n
          a(i, j, k) = i
        end do
      end do
    end do
    !$acc end kernels
    !$acc parallel loop
    do k = 1, 3
      !$acc loop auto collapse(2)
      do j = 1, n
        do i = 1, n
          a(i, j, k) = a(i, j, k) - i + 1
        end do
      end do
    end do
    if (any(a /= 1)) error stop 11
  end subroutine

  ! The inner loop changes what the gang read before it, by its name or by another.
  subroutine pivots(a, n)
    integer, intent(in) :: n
    integer, target, intent(out) :: a(n, n)
    integer, pointer :: other(:, :)
    integer :: i, j, pivot
    a = 3
    other => a
    !$acc parallel loop gang private(pivot)
    do j = 1, n
      pivot = a(1, j)
      !$acc loop vector
      do i = 1, n
        a(i, j) = a(i, j) + pivot
      end do
    end do
    !$acc data copy(a)
    !$acc parallel loop gang private(pivot) present(other)
    do j = 1, n
      pivot = a(1, j)
      !$acc loop vector
      do i = 1, n
        other(i, j) = other(i, j) + pivot
      end do
    end do
    !$acc end data
    if (any(a /= 12)) error stop 3
  end subroutine

  subroutine work_of_the_gang(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n)
    integer :: i, j, columns, total, most
    columns = 0
    !$acc parallel loop gang reduction(+:columns)
    do j = 1, n
      columns = columns + 1
      !$acc loop vector
      do i = 1, n
        a(i, j) = j
      end do
    end do
    if (columns /= n) error stop 4
    most = 0
    !$acc parallel loop gang private(total) reduction(max:most)
    do j = 1, n
      total = 0
      !$acc loop vector reduction(+:total)
      do i = 1, n
        total = total + a(i, j)
      end do
      most = max(most, total)
    end do
    if (most /= n*n) error stop 5
  end subroutine

  subroutine bounds(g, a, n)
    type(grid), intent(inout) :: g
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 2)
    integer, pointer :: none
    integer :: i, j, k, last
    !$acc parallel loop gang copy(g, g%u)
    do j = 1, g%ny
      !$acc loop vector
      do i = g%nx, 1, -2
        g%u(i, j) = j
      end do
    end do
    if (sum(g%u) /= (g%nx + 1)/2*g%ny*(g%ny + 1)/2) error stop 6
    a = 0
    !$acc parallel loop gang private(last)
    do k = 1, 2
      last = n - k
      !$acc loop worker
      do j = 1, last
        !$acc loop vector
        do i = 1, j
          a(i, j, k) = 1
        end do
      end do
    end do
    if (sum(a) /= (n - 1)**2) error stop 7
    none => null()
    !$omp target teams distribute map(none)
    do j = n, 0
      !$omp parallel do
      do i = 1, none
        a(i, j, 1) = 0
      end do
    end do
  end subroutine

  subroutine teams_and_threads(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 2)
    integer :: i, j, k, total, twice
    total = 0
    !$omp target teams distribute reduction(+:total)
    do k = 1, 2
      !$omp parallel do collapse(2) private(twice) reduction(+:total)
      do j = 1, n
        do i = 1, n
          twice = 2*k
          a(i, j, k) = twice
          total = total + twice
        end do
      end do
    end do
    if (total /= 6*n*n .or. sum(a) /= total) error stop 8
    !$omp target teams distribute parallel do collapse(2) reduction(+:total)
    do k = 1, 2
      do j = 1, n
        !$omp simd reduction(+:total)
        do i = 1, n
          total = total - a(i, j, k)
        end do
      end do
    end do
    if (total /= 0) error stop 9
  end subroutine

  subroutine planes(a, b, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 3), b(n, n, 3)
    integer :: i, k
    a = reshape([(i, i = 1, size(a))], shape(a))
    !$acc parallel loop gang
    do k = 1, 3
      b(:, :, k) = k*a(:, :, k)
    end do
    !$acc parallel loop gang
    do k = 1, 3
      a(:, :, k) = b(n:1:-1, :, k)
      a(:, :, k) = transpose(a(:, :, k))
      b(:, :, k) = b(:, :, k)/k + a(2, 1, k)
    end do
    do k = 1, 3
      if (any([b(:, :, k)] /= [(n*n*(k - 1) + i, i = 1, n*n)] + k*(n*n*(k - 1) + 2*n))) error stop 10
    end do
  end subroutine
end module

program merged_nests
  use nests
  implicit none
  integer, parameter :: n = 37
  integer :: a(n*(n + 1)*3), b(size(a))
  type(grid) :: g
  g%nx = n
  g%ny = 5
  allocate (g%u(n, 5), source=0)
  call three_levels(a, n)
  call some_directives(a, n)
  call pivots(a, n)
  call work_of_the_gang(a, n)
  call bounds(g, a, n)
  call teams_and_threads(a, n)
  call planes(a, b, n)
  print '(a)', 'ok'
end program
