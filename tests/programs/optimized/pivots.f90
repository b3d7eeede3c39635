! flags: -O3 -march=native
! Loops that read fixed elements of the array that they set, which may lie inside their range.
module eliminations
  implicit none
contains
  subroutine upwards(x, a, first, last, k, m, i)
    integer :: x(-5:), a(-5:), first, last, k, m, i
    do i = first, last
      x(i + 1) = x(i + 1) + a(i) * mod(x(k), 7)
      if (a(i) > 1) a(i) = mod(x(m), 3)
    end do
  end subroutine

  subroutine downwards(u, last, first, j, k, l, i)
    real(8) :: u(:, :)
    integer(8) :: last, first, j, k, l, i
    do i = last, first, -1
      u(i, j) = u(i, j) - u(k, l) + i
    end do
  end subroutine

  subroutine guarded(x, last, limit, offset, k)
    integer(2) :: last, limit, offset, k, i
    integer :: x(:)
    do i = last, 1_2, -1_2
      if (i <= limit) x(i + offset) = x(i + offset) + x(k)
    end do
  end subroutine

  subroutine shortest(d, n)
    integer :: n, d(n, n), i, j, k
    do k = 1, n
      do j = 1, n
        do i = 1, n
          d(i, j) = min(d(i, j), d(i, k) + d(k, j))
        end do
      end do
    end do
  end subroutine
end module

program pivots
  use eliminations
  implicit none
  integer, parameter :: n = 70
  integer :: x(-5:n), a(-5:n), d(n, n), first, last, k, m, i, j, ended
  integer, volatile :: want(-5:n), factors(-5:n), paths(n, n)
  real(8) :: u(n, 2)
  real(8), volatile :: v(n, 2)
  integer(8) :: wide
  integer, allocatable :: long(:)

  do first = -5, 40, 9
    do last = -8, n - 1, 11
      do k = -5, n, 4
        m = n - 5 - k + mod(k, 3) * merge(1, 0, k > 0 .and. k < 60)
        x = [(mod(5 * i, 17), i = -5, n)]
        a = mod(x, 4)
        want = x
        factors = a
        do i = first, last
          want(i + 1) = want(i + 1) + factors(i) * mod(want(k), 7)
          if (factors(i) > 1) factors(i) = mod(want(m), 3)
        end do
        call upwards(x, a, first, last, k, m, ended)
        if (any(x /= want) .or. any(a /= factors) .or. ended /= i) error stop 1
        if (first < 1 .or. k < 1) cycle
        do j = 1, 2
          u = reshape([(3 * i, i = 1, 2 * n)], [n, 2])
          v = u
          do i = last, first, -1
            v(i, 1) = v(i, 1) - v(k, j) + i
          end do
          call downwards(u, int(last, 8), int(first, 8), 1_8, int(k, 8), int(j, 8), wide)
          if (any(u /= v) .or. wide /= i) error stop 2
        end do
      end do
    end do
  end do

  ! The subscript would overflow in the first trips, which skip it.
  long = spread(1, 1, 1300)
  call guarded(long, 32000_2, 300_2, 1000_2, 1103_2)
  if (any(long(1001:1102) /= 3) .or. any(long(1103:) /= 2)) error stop 4

  ! With a negative cycle, the trip that sets the pivot changes it.
  d = reshape([(mod(37 * i, 101) + 5, i = 1, n * n)], [n, n])
  d(n, n) = -1
  paths = d
  do k = 1, n
    do j = 1, n
      do i = 1, n
        paths(i, j) = min(paths(i, j), paths(i, k) + paths(k, j))
      end do
    end do
  end do
  call shortest(d, n)
  if (any(d /= paths)) error stop 3
  print '(a)', 'ok'
end program
