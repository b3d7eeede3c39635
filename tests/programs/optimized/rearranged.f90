! flags: -O3 -march=native
! TRANSPOSE in blocks that fit, overlap or are not used, RESHAPE as one long loop, and CSHIFT as two copies.
program rearranged
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 35]
  integer :: i, j
  do i = 1, size(sizes)
    do j = 1, size(sizes)
      call blocks(sizes(i), sizes(j))
      call reshapes(sizes(i), sizes(j))
      call rotations(sizes(i), sizes(j))
    end do
  end do
  call blocks(259, 257)
  print *, 'ok'
contains
  subroutine blocks(m, n)
    integer, intent(in) :: m, n
    integer :: a(m, n), want(n, m), framed(n, 0:m + 1), i, j
    real(8) :: x(m, n), y(n, m)
    real(8), allocatable :: grown(:, :)
    complex :: z(m, n), w(n, m)
    logical :: odd(m, n), turned(n, m)
    integer(2) :: short(m, n), short_turned(n, m)
    do j = 1, n
      do i = 1, m
        a(i, j) = i + 100*j
        want(j, i) = a(i, j)
      end do
    end do
    framed = -1
    framed(:, 1:m) = transpose(a)
    if (any(framed(:, 1:m) /= want) .or. any(framed(:, ::m + 1) /= -1)) error stop 1
    x = a
    y = transpose(x)
    if (any(y /= want)) error stop 2
    y = transpose(x(:, n:1:-1))
    if (any(y /= want(n:1:-1, :))) error stop 3
    y = transpose(x(m:1:-1, :))
    if (any(y /= want(:, m:1:-1))) error stop 4
    grown = transpose(x(2:, ::2))
    if (any(shape(grown) /= [(n + 1)/2, max(m - 1, 0)]) .or. any(grown /= want(::2, 2:))) error stop 5
    grown = x
    grown = transpose(grown)
    if (any(shape(grown) /= [n, m]) .or. any(grown /= want)) error stop 6
    z = cmplx(a, -a)
    w = transpose(z)
    if (any(w /= cmplx(want, -want))) error stop 7
    call turn(z%im, w)
    if (any(w /= -want)) error stop 8
    odd = btest(a, 0)
    turned = transpose(odd)
    if (any(turned .neqv. btest(want, 0))) error stop 9
    short = int(a, 2)
    short_turned = transpose(short)
    if (any(short_turned /= want)) error stop 10
  end subroutine

  subroutine turn(from, to)
    real, intent(in) :: from(:, :)
    complex, intent(out) :: to(:, :)
    real :: turned(size(from, 2), size(from, 1))
    turned = transpose(from)
    to = turned
  end subroutine

  subroutine reshapes(m, n)
    integer, intent(in) :: m, n
    integer :: line(2*m*n + 1), a(m, n), wide(m + 1, n), i, j
    line = [(i, i=1, size(line))]
    a = reshape(line, [m, n])
    if (any([((a(i, j) /= i + m*(j - 1), i=1, m), j=1, n)])) error stop 11
    wide = -1
    wide(:m, :) = reshape(line(2::2), [m, n]) - a
    if (any(wide(:m, :) /= a) .or. any(wide(m + 1, :) /= -1)) error stop 12
    if (sum(reshape(line, [m, n])) /= m*n*(m*n + 1)/2) error stop 13
    if (m*n > 0 .and. any(maxloc(reshape(line, [m, n])) /= [m, n])) error stop 14
    a = reshape(line, [m, n], order=[2, 1])
    if (any([((a(i, j) /= j + n*(i - 1), i=1, m), j=1, n)])) error stop 15
    a = reshape(line(:m*n/2), [m, n], [0]) + 1
    if (count(a == 1) /= m*n - m*n/2) error stop 16
  end subroutine

  subroutine rotations(m, n)
    integer, intent(in) :: m, n
    integer :: a(m, 2, n), framed(m, 2, 0:n + 1), line(n), turned(n), k, j
    integer, allocatable :: grown(:, :, :)
    a = reshape([(j, j=1, size(a))], shape(a))
    line = [(j, j=1, n)]
    do k = -n - 2, n + 2
      framed = -1
      framed(:, :, 1:n) = cshift(a, k, 3)
      grown = cshift(a(:, :, 2:), k, 3)
      turned = cshift(line, k)
      if (any(framed(:, :, ::n + 1) /= -1) .or. any(shape(grown) /= [m, 2, max(n - 1, 0)])) error stop 21
      do j = 1, n
        if (turned(j) /= modulo(j + k - 1, n) + 1 .or. any(framed(:, :, j) /= a(:, :, turned(j)))) error stop 22
        if (j == n) exit
        if (any(grown(:, :, j) /= a(:, :, modulo(j + k - 1, n - 1) + 2))) error stop 23
      end do
    end do
  end subroutine
end program
