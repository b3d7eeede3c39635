! flags: -O3 -march=native
! Loops that skip elements, look them up or set only parts, against the same work through volatile scalars.
module apart
  implicit none
  type :: body
    real(8) :: at(3), v(3), mass
    integer :: id
  end type
  type :: pair
    real(8) :: x, y
  end type
contains
  subroutine relax(u, f, first, last, i)
    integer :: first, last, i, j
    real(8) :: u(0:, 0:), f(0:, 0:)
    do j = 1, ubound(u, 2) - 1
      do i = first + mod(j, 2), last, 2
        u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) - u(i, j + 1) + u(i, j)) / f(i, j)
      end do
    end do
  end subroutine

  subroutine doubled(u, n, total)
    integer :: n, i
    real :: u(2 * n + 1), total
    do i = 1, n
      u(2 * i) = u(2 * i - 1) - 2 * u(2 * i + 1)
      total = total + u(2 * i - 1)
    end do
    u(2:2 * n:2) = u(2:2 * n:2) + u(1:2 * n - 1:2) + u(3:2 * n + 1:2)
  end subroutine

  subroutine gathers(c, a, at, p, k, bodies, total)
    real(8), contiguous :: c(:, :), a(:), p(:, :)
    integer, contiguous :: at(:, :)
    type(body), contiguous :: bodies(:)
    real(8) :: total
    integer :: i, j, k
    c(:, 1) = a(at(:, 1)) * a(at(:, 1)) + a(at(:, 2))
    c(:, 2) = p(2, :) / 2 + a(k::k)
    do i = 1, size(bodies)
      j = at(i, 3)
      c(i, 3) = a(j) - bodies(i)%at(2)
      j = at(i, 1)
      c(i, 3) = c(i, 3) + a(j) * bodies(i)%mass
    end do
    c(:, 4) = 0
    do j = 1, size(at, 2)
      do i = 1, size(c, 1)
        c(i, 4) = c(i, 4) + j * a(at(i, j))
      end do
    end do
    total = sum(bodies%mass * bodies%v(3))
  end subroutine

  subroutine parts(z, pairs, a)
    complex(8), contiguous :: z(:)
    type(pair), contiguous :: pairs(:)
    real(8), contiguous :: a(:)
    z%re = a
    where (a > 3) z = z * 2
    z%im = z%im + z%re
    where (a < 5) pairs%y = pairs%x + z%im
  end subroutine
end module

program elements_apart
  use apart
  implicit none
  real(8), allocatable :: u(:, :), f(:, :), c(:, :), a(:), p(:, :)
  real(8), allocatable, volatile :: want(:, :)
  real, allocatable :: s(:)
  integer, allocatable :: at(:, :)
  type(body), allocatable :: bodies(:)
  type(pair), allocatable :: pairs(:)
  complex(8), allocatable :: z(:)
  real(8), volatile :: x
  real(8) :: total
  real :: single
  integer :: n, i, j, ended

  do n = 0, 130
    allocate (u(0:n + 1, 0:5), f(0:n + 1, 0:5), want(0:n + 1, 0:5))
    u = reshape([(mod(7 * i, 11), i = 1, size(u))], shape(u))
    f = 2**mod(int(u), 3)
    want = u
    do j = 1, 4
      do i = 1 + mod(j, 2), n, 2
        want(i, j) = (want(i - 1, j) + want(i + 1, j) + want(i, j - 1) - want(i, j + 1) + want(i, j)) / f(i, j)
      end do
    end do
    call relax(u, f, 1, n, ended)
    if (any(u /= want) .or. ended /= i) error stop 1
    deallocate (u, f, want)

    s = [(real(i), i = 1, 2 * n + 1)]
    single = 0
    call doubled(s, n, single)
    if (single /= n * n .or. any(s(::2) /= [(2 * i - 1, i = 1, n + 1)]) .or. any(s(2::2) /= [(2 * i - 3, i = 1, n)])) error stop 2

    a = [(mod(5 * i, 9), i = 1, 3 * n)]
    at = reshape([(1 + mod(13 * i, max(3 * n, 1)), i = 1, 6 * n)], [n, 6])
    p = reshape([(i, i = 1, 11 * n)], [11, n])
    bodies = [(body([1, i, 3], [4, 5, 2 * i], a(i), i), i = 1, n)]
    allocate (c(n, 4))
    call gathers(c, a, at, p, 3, bodies, total)
    do i = 1, n
      x = a(at(i, 1))
      if (c(i, 1) /= x * x + a(at(i, 2)) .or. c(i, 2) /= p(2, i) / 2 + a(3 * i)) error stop 3
      if (c(i, 3) /= a(at(i, 3)) - i + x * a(i)) error stop 4
      x = 0
      do j = 1, 6
        x = x + j * a(at(i, j))
      end do
      if (c(i, 4) /= x) error stop 5
      total = total - 2 * i * a(i)
    end do
    if (total /= 0) error stop 6
    deallocate (c)

    z = [(cmplx(-1, i, 8), i = 1, n + 1)]
    pairs = [(pair(i, -1), i = 1, n + 1)]
    call parts(z(:n), pairs(:n), a(:n))
    if (z(n + 1) /= cmplx(-1, n + 1, 8) .or. pairs(n + 1)%y /= -1) error stop 7
    do i = 1, n
      x = merge(2, 1, a(i) > 3)
      if (z(i) /= cmplx(a(i) * x, (i + a(i)) * x, 8)) error stop 8
      if (pairs(i)%x /= i .or. pairs(i)%y /= merge(i + z(i)%im, -1d0, a(i) < 5)) error stop 9
    end do
  end do
  print '(a)', 'ok'
end program
