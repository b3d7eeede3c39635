! flags: -fopenacc
! A parallel loop passes its row of each array to a routine that asks for the row's length.
module rows
  implicit none
contains
  subroutine double(x, y)
    !$acc routine seq
    integer, intent(in) :: x(:)
    integer, intent(out) :: y(:)
    y = 2*x
  end subroutine

  subroutine accumulate(y)
    !$acc routine seq
    integer, intent(inout) :: y(:)
    integer :: k
    do k = 2, size(y)
      y(k) = y(k) + y(k - 1)
    end do
  end subroutine

  subroutine each_row(n, m, a, b)
    integer, intent(in) :: n, m, a(n, m)
    integer, intent(out) :: b(n, m, 6)
    integer :: i, k
    b = 1
    !$acc parallel loop
    do i = 1, n
      call double(a(i, :), b(i, :, 1))
    end do
    !$acc parallel loop
    do i = 1, n
      call double(a(i, m:1:-2), b(i, 1:m:2, 2))
    end do
    !$acc parallel loop
    do i = 1, n
      call accumulate(b(i, 3:, 3))
    end do
    !$acc parallel loop
    do i = 1, n
      call accumulate(b(i, 1:mod(i, m), 4))
    end do
    !$acc parallel loop
    do i = 1, n
      do k = 2, size(b(i, :m - 1, 5))
        b(i, k, 5) = 2*b(i, k - 1, 5)
      end do
    end do
    !$acc parallel loop
    do i = 1, n
      do k = 2, size(b(i, 2:m, :), 2)
        b(i, k, 6) = 2*b(i, k - 1, 6)
      end do
    end do
  end subroutine
end module

program rows_as_arguments
  use rows
  implicit none
  integer, parameter :: n = 150, m = 7
  integer :: a(n, m), b(n, m, 6), i, k
  a = reshape([(i, i = 1, n*m)], [n, m])
  call each_row(n, m, a, b)
  do concurrent (k = 1:m, i = 1:n)
    if (b(i, k, 1) /= 2*a(i, k)) error stop 1
    if (b(i, k, 2) /= merge(2*a(i, m + 1 - k), 1, mod(k, 2) == 1)) error stop 2
    if (b(i, k, 3) /= max(k - 2, 1)) error stop 3
    if (b(i, k, 4) /= merge(k, 1, k <= mod(i, m))) error stop 4
    if (any(b(i, k, 5:) /= merge(2**(k - 1), 1, k < m))) error stop 5
  end do
  print '(a)', 'ok'
end program
