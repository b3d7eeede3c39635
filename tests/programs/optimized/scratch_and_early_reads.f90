! flags: -fopenacc
! Lanes that go through a recurrence together keep what the program passes on, and read only what is there.
module kernels
  implicit none
contains
  pure real(8) function weighted(d)
    real(8), intent(in) :: d(3)
    weighted = d(1) + 2*d(2) + 3*d(3)
  end function

  subroutine passes_first_element(r, n)
    integer :: n, i, j
    real(8) :: r(n), s, d(3)
    do concurrent (i = 1:n) local(s, j, d)
      d(1) = i
      d(2) = 2*i
      d(3) = 3*i
      s = 0
      do j = 1, n
        s = s/2 + j
      end do
      r(i) = s + weighted(d(1))
    end do
  end subroutine

  subroutine passes_scratch(a, c, r, w, n)
    integer :: n, i, k
    real(8) :: a(n, n), c(n), r(n), w(n, n), t, u
    do i = 1, n
      u = 0
      do k = 1, n
        u = u + a(k, i)*a(k, 1)
      end do
      c(i) = u
      call keeps_last(t, i, r, w, n)
    end do
  end subroutine

  subroutine keeps_last(t, i, r, w, n)
    integer, intent(in) :: i, n
    real(8) :: t, r(:), w(:, :), s
    integer :: j, k
    t = 0
    do j = 1, n
      s = 0
      do k = 1, n
        s = s/2 + k*j
        if (j + k == i + 1) t = s
      end do
      w(j, i) = s
    end do
    r(i) = t
  end subroutine

  subroutine has_old_bounds(x, r, n)
    integer :: n, i, j
    real(8) :: x(2, 1), r(n), s
    do i = 1, n
      s = 0
      do j = 1, n
        s = s/2 + x(1, i)*j
      end do
      r(i) = s
    end do
  end subroutine
end module

program scratch_and_early_reads
  use kernels
  implicit none
  integer, parameter :: n = 40, long = 400000
  real(8), parameter :: halved = 2*n - 2 + 2d0**(1 - n)
  real(8) :: a(n, n), c(n), r(n), w(n, n), s
  real(8), allocatable :: x(:, :), y(:)
  integer :: i, j, m

  call passes_first_element(r, n)
  if (any(abs(r - [(halved + 14*i, i = 1, n)]) > 1d-9)) error stop 1
  a = 1
  call passes_scratch(a, c, r, w, n)
  if (any(r /= [(i, i = 1, n)])) error stop 2
  call has_old_bounds(a, r, n)
  if (any(abs(r - halved) > 1d-9)) error stop 3

  m = n/2
  allocate (x(2, long), y(long), source=1d0)
  !$acc parallel loop copyin(x(:, :m)) copyout(y) private(s)
  do i = 1, long
    s = 0
    !$acc loop seq
    do j = 1, m
      s = s/2
      if (i <= m) s = s + x(1, i)
    end do
    y(i) = s
  end do
  if (any(y(:m) /= 2 - 2d0**(1 - m)) .or. any(y(m + 1:) /= 0)) error stop 4
  print '(a)', 'ok'
end program
