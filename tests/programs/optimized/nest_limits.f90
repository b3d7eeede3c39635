! flags: -fopenacc -march=native
! Nests that look fit to be rearranged, with counters that serve twice, hidden dependences and extreme limits.
module nests
  implicit none
  integer, parameter :: n = 40
  type link
    real(8), pointer :: p
  end type
contains
  subroutine counter_as_scalar(m, a, y, z)
    integer, intent(in) :: m
    real(8) :: a(m, m), y(m), z(m)
    integer :: i, j, k
    do j = 1, m
      k = m + 1 - j
      do i = 1, m
        y(j) = y(j) + a(i, k)*a(i, 1)
      end do
      do k = 1, m
        z(j) = z(j) + a(k, j)*a(k, 2)
      end do
    end do
  end subroutine

  subroutine private_counter_as_scalar(m, a, y, z)
    integer, intent(in) :: m
    real(8) :: a(m, m), y(m), z(m)
    integer :: i, j, k
    !$acc parallel loop private(k)
    do j = 1, m
      k = m + 1 - j
      do i = 1, m
        y(j) = y(j) + a(j, i)*k
      end do
      do k = 1, m
        z(j) = z(j) + a(j, k)
      end do
    end do
  end subroutine

  subroutine through_pointers(m, a, links)
    integer, intent(in) :: m
    real(8), target :: a(m)
    type(link) :: links(m)
    integer :: i
    do i = 2, m
      a(i) = links(i)%p + 1
    end do
  end subroutine

  subroutine by_inquiry(m, a, b, s)
    integer, intent(in) :: m
    real(8) :: a(m, m), b(m, m)
    character(*), intent(in) :: s
    integer :: i
    do i = 2, m
      a(i, len(s(:i - 1)) + 1) = a(i - 1, len(s(:i - 1))) + 1
    end do
    do i = 2, m
      block
        real :: w(i - 1)
        b(i, size(w) + 1) = b(i - 1, size(w)) + 1
      end block
    end do
  end subroutine

  subroutine to_largest(first, last, a, y)
    integer(1), intent(in) :: first, last
    real(8) :: a(n, -128:127), y(-128:127)
    integer :: i
    do concurrent (integer(1) :: j = first:last)
      do i = 1, n
        y(j) = y(j) + a(i, j)*a(i, 1)
      end do
    end do
  end subroutine

  subroutine far_apart(first, last, a, y, j)
    integer(8) :: first, last, j
    real(8) :: a(n, n), y(n)
    integer :: i
    do j = first, last
      do i = 1, n
        y(j) = y(j) + a(i, j)*a(i, 1)
      end do
    end do
  end subroutine

  subroutine limit_changed(m, a, y)
    integer :: m, i
    real(8) :: a(n, n), y(n, n)
    do concurrent (integer :: k = 1:n, j = 1:m)
      do i = 1, n
        y(j, k) = y(j, k) + a(i, j)*a(i, k)
      end do
      m = 0
    end do
  end subroutine
end module

program nest_limits
  use nests
  implicit none
  real(8) :: a(n, 256), b(n, n), c(n, n), z(n)
  real(8), target :: y(256)
  type(link) :: links(n)
  integer, volatile :: unknown = n
  integer :: i, m
  integer(8) :: j

  m = unknown
  a = reshape([(mod(i*i, 17), i = 1, size(a))], shape(a))
  y = 0; z = 0
  call counter_as_scalar(m, a, y, z)
  if (any(y(:n) /= matmul(a(:, 1), a(:, n:1:-1))) .or. any(z /= matmul(a(:, 2), a(:, :n)))) error stop 1
  y = 0; z = 0
  call private_counter_as_scalar(m, a, y, z)
  if (any(z /= sum(a(:, :n), 2)) .or. any(y(:n) /= z*[(i, i = n, 1, -1)])) error stop 2

  y = 1
  do i = 2, n
    links(i)%p => y(i - 1)
  end do
  call through_pointers(m, y, links)
  if (y(n) /= n) error stop 3
  b = 1; c = 1
  call by_inquiry(m, b, c, repeat(' ', m))
  if (b(n, n) /= n .or. c(n, n) /= n) error stop 4

  y = 0
  call to_largest(int(m - n, 1), int(m - n + 127, 1), a, y)
  if (any(y(:128) /= 0) .or. any(y(129:) /= matmul(a(:, 130), a(:, 129:)))) error stop 5
  y = 0
  call far_apart(huge(j) - m, -huge(j), a, y, j)
  if (any(y /= 0) .or. j /= huge(j) - n) error stop 6
  b = 0
  call limit_changed(m, a, b)
  if (any(b /= matmul(transpose(a(:, :n)), a(:, :n)))) error stop 7
  print '(a)', 'ok'
end program
