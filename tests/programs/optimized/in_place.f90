! flags: -march=native
! Intrinsics that build their values in the left side, on both sides of the sizes at which their loops change.
program in_place
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 3, 5, 6, 11, 12, 13, 25, 40]
  integer :: i, j
  do i = 1, size(sizes)
    do j = 1, size(sizes)
      call products(sizes(i), sizes(j))
      call folds(sizes(i), sizes(j))
      call padding(sizes(i), sizes(j))
    end do
    call overlaps(sizes(i))
    call transfers(sizes(i))
  end do
  print *, 'ok'
contains
  function numbers(m, n) result(a)
    integer, intent(in) :: m, n
    real(8) :: a(m, n)
    integer :: i, j
    do concurrent(i=1:m, j=1:n)
      a(i, j) = mod(7*i + 3*j*j, 5) - 2
    end do
  end function

  function slow_product(a, b) result(c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8) :: c(size(a, 1), size(b, 2))
    integer :: k, j
    c = 0
    do j = 1, size(b, 2)
      do k = 1, size(b, 1)
        c(:, j) = c(:, j) + a(:, k)*b(k, j)
      end do
    end do
  end function

  subroutine products(m, n)
    integer, intent(in) :: m, n
    real(8) :: a(m, n), b(n, m), c(m, 0:m + 1), want(m, m), v(0:m + 1)
    real(8), allocatable :: grown(:, :)
    complex :: z(m, m)
    a = numbers(m, n)
    b = numbers(n, m)
    want = slow_product(a, b)
    c = 9
    c(:, 1:m) = matmul(a, b)
    if (any(c(:, 1:m) /= want) .or. any(c(:, ::m + 1) /= 9)) error stop 1
    c(:, 1:m) = matmul(a(m:1:-1, n:1:-1), b(n:1:-1, :))
    if (any(c(m:1:-1, 1:m) /= want)) error stop 2
    z = matmul(cmplx(0, a), cmplx(b))
    if (any(z /= cmplx(0, want))) error stop 3
    allocate (grown(0:m - 1, 2:m + 1))
    grown = matmul(a, b)
    if (any(grown /= want) .or. m > 0 .and. any(lbound(grown) /= [0, 2])) error stop 4
    grown = matmul(b, a)
    if (any(shape(grown) /= n) .or. any(grown /= slow_product(b, a))) error stop 5
    if (m /= n .and. any(lbound(grown) /= 1)) error stop 6
    if (m == 0) return
    v = 9
    v(1:m) = matmul(a, b(:, 1))
    if (any(v /= [9d0, want(:, 1), 9d0])) error stop 7
    v(1:m) = matmul(a(1, :), b)
    if (any(v /= [9d0, want(1, :), 9d0])) error stop 8
  end subroutine

  subroutine folds(m, n)
    integer, intent(in) :: m, n
    real(8) :: a(m, n), v(m), cube(m, 2, n), plane(m, 2)
    integer(2), allocatable :: counts(:)
    integer :: i
    a = numbers(m, n)
    v = sum(a, 2, a > 0)
    if (any(v /= [(sum(a(i, :), a(i, :) > 0), i=1, m)])) error stop 11
    v = product(sign(1d0, a(m:1:-1, :)), 2)
    if (any(v /= [((-1)**count(a(i, :) < 0), i=m, 1, -1)])) error stop 12
    counts = count(a > 0, 2, kind=2)
    if (size(counts) /= m .or. any(counts /= [(count(a(i, :) > 0), i=1, m)])) error stop 13
    v = norm2(a*1d300, 2)
    if (any(abs(v/1d300 - sqrt(sum(a**2, 2))) > 1d-13)) error stop 14
    cube(:, 1, :) = a
    cube(:, 2, :) = -a
    plane = maxval(cube, 3)
    if (any(plane(:, 1) /= [(maxval(a(i, :)), i=1, m)]) .or. any(plane(:, 2) /= [(-minval(a(i, :)), i=1, m)])) error stop 15
  end subroutine

  subroutine padding(m, n)
    integer, intent(in) :: m, n
    integer :: a(m, n), i
    character(2), allocatable :: words(:, :)
    a = reshape([(i, i=1, m)], [m, n], pad=[-1, -2, -3])
    if (any([a] /= [(merge(i, -1 - modulo(i - m - 1, 3), i <= m), i=1, m*n)])) error stop 21
    words = reshape(['ab'], [m, n], pad=['cd'])
    if (any(shape(words) /= [m, n]) .or. any([words] /= [(merge('ab', 'cd', i == 1), i=1, m*n)])) error stop 22
  end subroutine

  subroutine overlaps(n)
    integer, intent(in) :: n
    real(8), allocatable, target :: a(:, :), want(:, :)
    real(8), pointer, contiguous :: same(:, :)
    a = numbers(n, n)
    want = slow_product(a, a)
    a = matmul(a, a)
    if (any(a /= want)) error stop 31
    same => a
    want = slow_product(a, a)
    same = matmul(a, want*0 + a)
    if (any(a /= want)) error stop 32
    if (n == 0) return
    a(:, n) = sum(a, 2)
    if (any(a(:, n) /= sum(want, 2))) error stop 33
    associate (first => a(:, 1))
      want = a
      first = sum(a, 2)
    end associate
    if (any(a(:, 1) /= sum(want, 2))) error stop 34
  end subroutine

  subroutine transfers(n)
    integer, intent(in) :: n
    character(n) :: text
    character(n + 2) :: longer
    character, allocatable :: letters(:)
    integer(1) :: codes(n + 1)
    integer :: i
    codes = [(int(64 + i, 1), i=1, n + 1)]
    text = transfer(codes(:n), text)
    letters = transfer(text, 'a', n)
    if (size(letters) /= n .or. any(ichar(letters) /= codes(:n))) error stop 41
    longer = transfer(codes, text)
    if (longer /= text) error stop 42
    text = transfer(letters(n:1:-1), text)
    codes(:n) = transfer(text, codes)
    if (any(codes /= [(64 + i, i=n, 1, -1), 65 + n])) error stop 43
    longer(2:) = transfer(longer(:n), text)
    if (any([(longer(i + 1:i + 1), i=1, n)] /= letters) .or. longer(n + 2:) /= ' ') error stop 44
  end subroutine
end program
