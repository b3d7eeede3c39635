! flags: -fopenacc
! env: FERRY_CUDA_HEAP_MB=4
! The automatic arrays of a vector routine keep apart, whatever their types, bounds and sizes.
module columns
  implicit none
contains
  subroutine mirror(n, m, a)
    !$acc routine vector
    integer, intent(in) :: n, m
    integer, intent(inout) :: a(n)
    integer(1) :: small(n), none(m:-1)
    complex(8) :: wide(-2:n - 3, 2)
    integer :: same(size(small)), plain(n), i
    !$acc loop vector
    do i = 1, n
      small(i) = int(mod(i, 100), 1)
      wide(i - 3, 2) = cmplx(a(i), i, 8)
      same(i) = m
      plain(i) = size(none) + 1
    end do
    !$acc loop vector
    do i = 1, n
      a(n + 1 - i) = nint(wide(i - 3, 2)%re) + small(i) + same(i) + plain(i)
    end do
  end subroutine

  ! The lanes share the first array, which is too large for each to have one. They all need their own of the second.
  subroutine climb(n, levels, a)
    !$acc routine vector
    integer, intent(in) :: n, levels
    integer, intent(inout) :: a(n)
    integer :: column(n, levels), scratch(levels), i, k
    !$acc loop vector private(scratch)
    do i = 1, n
      column(i, :) = a(i)
      do k = 1, levels
        scratch(k) = column(i, k) + k
      end do
      a(i) = sum(scratch) - levels*(levels + 1)/2 - (levels - 1)*column(i, 1)
    end do
  end subroutine
end module

program routine_automatics
  use columns
  implicit none
  integer :: a(301, 5), i, j
  a = spread([(i, i = 1, 301)], 2, 5)
  !$acc parallel loop gang
  do j = 1, 5
    call mirror(301, j, a(:, j))
    call climb(301, 40, a(:, j))
  end do
  if (any(a /= reshape([((i + mod(i, 100) + j + 1, i = 301, 1, -1), j = 1, 5)], shape(a)))) error stop 1
  print '(a)', 'ok'
end program
