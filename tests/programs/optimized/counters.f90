! flags: -O3 -march=native
! Subscripts that count along with a loop, and are used after it.
module counting
  implicit none
contains
  subroutine pack_triangle(packed, p, n, k)
    integer :: n, k, i, j
    real(8) :: packed(*), p(n, n)
    do j = 1, n
      do i = 1, j - 1
        k = k + 1
        packed(k) = 2 * p(i, j)
      end do
    end do
  end subroutine

  subroutine deal(left, right, a, n, k, m)
    integer :: n, k, m, i, left(*), right(*), a(n)
    do i = n, 1, -1
      left(k) = a(i) + m
      k = k + 2
      m = m - 1
      right(m) = k
    end do
  end subroutine
end module

program counters
  use counting
  implicit none
  real(8), allocatable :: p(:, :)
  real(8) :: packed(1000)
  integer :: left(100), right(100), n, k, m, i, j

  ! A loop with no trips must not store to a constant.
  call pack_triangle(packed, packed, 1, 7)
  do n = 0, 40
    p = reshape([(i, i = 1, n * n)], [n, n])
    k = 3
    call pack_triangle(packed, p, n, k)
    if (k /= 3 + n * (n - 1) / 2 .or. any(packed(4:k) /= [((2 * p(i, j), i = 1, j - 1), j = 1, n)])) error stop 1
    k = 1
    m = 50
    call deal(left, right, [(i * i, i = 1, n)], n, k, m)
    if (k /= 1 + 2 * n .or. m /= 50 - n) error stop 2
    if (any(left(1:2 * n:2) /= [((n - i)**2 + 50 - i, i = 0, n - 1)]) .or. any(right(49:m:-1) /= [(1 + 2 * i, i = 1, n)])) error stop 3
  end do
  print '(a)', 'ok'
end program
