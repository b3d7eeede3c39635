! flags: -fopenmp
! Light phases give the serial values, whether the threads have no iterations, one tile or many.
program tile_counts
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 5, 17, 1000, 40001, 3000017]
  integer :: k, threads

  do threads = 1, 3
    do k = 1, size(sizes)
      call in_place(sizes(k))
      call with_temporary(sizes(k))
      call rounded(sizes(k))
      call with_nans(sizes(k))
      call compact(sizes(k))
    end do
  end do
  print '(a)', 'ok'
contains
  subroutine in_place(n)
    integer, intent(in) :: n
    integer(8), allocatable :: x(:)
    integer(8) :: s
    integer :: i

    x = [(int(i, 8), i = 1, n)]
    s = 7
    !$omp parallel do reduction(inscan, +:s) num_threads(threads)
    do i = 1, n
      s = s + x(i)
      !$omp scan inclusive(s)
      x(i) = s
    end do
    if (s /= 7 + n*(n + 1_8)/2 .or. any(x /= [(7 + i*(i + 1_8)/2, i = 1, n)])) error stop 1
  end subroutine

  subroutine with_temporary(n)
    integer, intent(in) :: n
    integer, allocatable :: x(:), before(:), top(:)
    integer :: i, s, m, t, want

    x = [(mod(i, 7) - 3, i = 1, n)]
    allocate (before(n), top(n))
    s = 0
    m = -5
    t = -1
    !$omp parallel do reduction(inscan, +:s) reduction(inscan, max:m) lastprivate(t) num_threads(threads)
    do i = 1, n
      before(i) = s
      top(i) = m
      !$omp scan exclusive(s, m)
      t = x(i) + i
      if (x(i) > 0) s = s + 1
      m = max(m, t)
    end do
    if (n > 0) then
      if (t /= x(n) + n .or. s /= count(x > 0) .or. m /= maxval(x + [(i, i = 1, n)])) error stop 2
    end if
    s = 0
    want = -5
    do i = 1, n
      if (before(i) /= s .or. top(i) /= want) error stop 3
      if (x(i) > 0) s = s + 1
      want = max(want, x(i) + i)
    end do
  end subroutine

  ! A distribution that is divided by its total must end in exactly 1.
  subroutine rounded(n)
    integer, intent(in) :: n
    real(8), allocatable :: p(:), cdf(:)
    real(8) :: s
    integer :: i

    p = [(1d0/(3 + mod(i, 11)), i = 1, n)]
    allocate (cdf(n))
    s = 0
    !$omp parallel do reduction(inscan, +:s) num_threads(threads)
    do i = 1, n
      s = s + p(i)
      !$omp scan inclusive(s)
      cdf(i) = s
    end do
    if (n == 0) return
    if (s /= cdf(n) .or. any(abs(cdf(2:) - cdf(:n - 1) - p(2:)) > 1d-11*s)) error stop 4
  end subroutine

  subroutine with_nans(n)
    integer, intent(in) :: n
    real, allocatable :: x(:), peak(:)
    real :: m
    integer :: i

    x = [(merge(ieee_value(m, ieee_quiet_nan), real(i), mod(i, 3) == 0), i = 1, n)]
    allocate (peak(n))
    m = 0
    !$omp parallel do reduction(inscan, max:m) num_threads(threads)
    do i = 1, n
      if (x(i) > m) m = x(i)
      !$omp scan inclusive(m)
      peak(i) = m
    end do
    if (any(peak /= [(merge(i - 1, i, mod(i, 3) == 0), i = 1, n)])) error stop 5
    m = ieee_value(m, ieee_quiet_nan)
    !$omp parallel do reduction(inscan, max:m) num_threads(threads)
    do i = 1, n
      if (x(i) > m) m = x(i)
      !$omp scan inclusive(m)
      peak(i) = m
    end do
    if (.not. all(ieee_is_nan(peak))) error stop 7
  end subroutine

  subroutine compact(n)
    integer, intent(in) :: n
    integer, allocatable :: x(:), kept(:)
    integer :: i, place

    x = [(i, i = 1, n)]
    allocate (kept(n), source=0)
    place = 0
    !$omp parallel do reduction(inscan, +:place) num_threads(threads)
    do i = 1, n
      if (mod(x(i), 4) == 1) place = place + 1
      !$omp scan inclusive(place)
      if (mod(x(i), 4) == 1) kept(place) = x(i)
    end do
    if (place /= (n + 3)/4 .or. any(kept(:place) /= x(::4)) .or. any(kept(place + 1:) /= 0)) error stop 6
  end subroutine
end program
