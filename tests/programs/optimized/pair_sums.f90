! flags: -fopenmp
! Sums of costly terms keep their order when lanes go through them together, or when the terms wait in an array.
program pair_sums
  implicit none
  type body
    real(8) :: x, y, pull
  end type
  integer, parameter :: n = 70
  type(body) :: b(n)
  real(8) :: x(3, n), got(3, n), want(3, n), bins(0:6), wanted_bins(0:6)
  real(8), allocatable :: none(:, :)
  real(8), volatile :: term
  integer :: i, j, k

  x = reshape([(mod(i*i, 47)/7d0, i = 1, 3*n)], shape(x))
  want = 0
  do i = 1, n
    do j = 1, n
      do k = 1, 3
        term = (x(k, j) - x(k, i))/(abs(x(1, j) - x(1, i)) + 3)
        if (j /= i) want(k, i) = want(k, i) + term
      end do
    end do
  end do
  call forces(x, n, got)
  if (any(got /= want)) error stop 1
  ! With no pairs, nothing is read.
  allocate (none(3, 0))
  call forces(none, 0, got)
  if (any(got /= 0)) error stop 2

  b = [(body(x(1, i), x(2, i), 0), i = 1, n)]
  call pulls(b)
  if (any(b%pull /= want(2, :))) error stop 3
  call chained(b)
  do i = 1, n
    term = 0
    do j = 1, n
      term = term + want(2, j)/(abs(x(1, j) - x(1, i)) + 64)
    end do
    want(2, i) = term
  end do
  if (any(b%pull /= want(2, :))) error stop 4

  wanted_bins = 0
  do i = 1, n
    term = x(2, i)/3
    if (x(1, i) > 1) wanted_bins(int(x(3, i))) = wanted_bins(int(x(3, i))) - term
  end do
  bins = 0
  do i = 1, n
    if (exp(x(1, i)) < 2.8d0) cycle
    k = int(x(3, i))
    bins(k) = bins(k) - x(2, i)/3
  end do
  if (any(bins /= wanted_bins)) error stop 5
  print *, 'ok'
contains
  subroutine forces(x, others, f)
    real(8), intent(in) :: x(:, :)
    integer, intent(in) :: others
    real(8), intent(out) :: f(3, n)
    real(8) :: d(3), total(3)
    integer :: i, j
    do i = 1, n
      total = 0
      do j = 1, others
        if (j == i) cycle
        d = x(:, j) - x(:, i)
        total = total + d/(abs(d(1)) + 3)
      end do
      f(:, i) = total
    end do
  end subroutine

  subroutine pulls(b)
    type(body), intent(inout) :: b(:)
    real(8) :: total
    integer :: i, j
    !$omp parallel do private(total)
    do i = 1, size(b)
      total = 0
      do j = 1, size(b)
        total = total + (b(j)%y - b(i)%y)/(abs(b(j)%x - b(i)%x) + 3)
      end do
      b(i)%pull = total
    end do
  end subroutine

  ! Each body needs what the ones before it have just got.
  subroutine chained(b)
    type(body), intent(inout) :: b(:)
    real(8) :: total
    integer :: i, j
    do i = 1, size(b)
      total = 0
      do j = 1, size(b)
        total = total + b(j)%pull/(abs(b(j)%x - b(i)%x) + 64)
      end do
      b(i)%pull = total
    end do
  end subroutine
end program
