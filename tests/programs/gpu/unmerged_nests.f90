! flags: -fopenacc -fopenmp
! Nests that would go wrong if a GPU ran all their iterations at once.
module unmerged
  implicit none
  type box
    integer, pointer :: p(:, :)
  end type
contains
  ! The loop over a whole plane changes the element that was read before it.
  subroutine planes(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 3)
    integer :: k
    a = 5
    !$acc parallel loop gang
    do k = 1, 3
      a(:, :, k) = a(:, :, k) + a(2, 2, k)
    end do
    if (any(a /= 10)) error stop 1
    !$omp target teams distribute
    do k = 1, 3
      a(:, :, k) = a(:, :, k) + a(1, 3, k)
    end do
    if (any(a /= 20)) error stop 2
  end subroutine

  subroutine moving_subscript(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 3)
    integer :: i, j, k, pivot
    a = 5
    !$acc parallel loop gang private(k, pivot)
    do j = 1, n
      k = 1
      pivot = a(1, j, k)
      k = k + 1
      !$acc loop vector
      do i = 1, n
        a(i, j, k - 1) = a(i, j, k - 1) + pivot
      end do
    end do
    if (any(a(:, :, 1) /= 10)) error stop 3
  end subroutine

  pure subroutine add(b, i, j, more)
    !$acc routine seq
    type(box), intent(inout) :: b
    integer, intent(in) :: i, j, more
    b%p(i, j) = b%p(i, j) + more
  end subroutine

  subroutine through_component(a, n)
    integer, intent(in) :: n
    integer, target, intent(out) :: a(n, n)
    type(box) :: b(1)
    integer :: i, j, pivot
    a = 5
    b(1)%p => a
    !$acc parallel loop gang private(pivot) copy(a, b, b(1)%p)
    do j = 1, n
      pivot = a(1, j)
      !$acc loop vector
      do i = 1, n
        call add(b(1), i, j, pivot)
      end do
    end do
    if (any(a /= 10)) error stop 4
  end subroutine

  subroutine index_afterwards(a, n)
    integer, intent(in) :: n
    integer, intent(out) :: a(n, n, 3)
    integer :: i, j, k, next(3)
    !$acc parallel loop
    do k = 1, 3
      do j = 1, n
        do i = 1, n - k
          a(i, j, k) = 1
        end do
      end do
      next(k) = i
    end do
    if (any(next /= n - [0, 1, 2])) error stop 5
  end subroutine

  ! The inner reduction ends by storing all of the array, so the outer loop is not independent.
  subroutine array_reduction(n)
    integer, intent(in) :: n
    integer :: i, k, totals(n)
    totals = 0
    !$acc kernels
    do k = 1, n
      !$acc loop independent reduction(+:totals)
      do i = 1, 20
        totals(k) = totals(k) + i*k
      end do
    end do
    !$acc end kernels
    if (any(totals /= [(210*k, k = 1, n)])) error stop 6
  end subroutine

  subroutine any_rank(x, a, n)
    integer, intent(in) :: x(..), n
    integer, intent(out) :: a(n, n)
    integer :: i, j
    !$acc parallel loop gang
    do j = 1, n
      !$acc loop vector
      do i = 1, size(x, 1)
        a(i, j) = 1
      end do
    end do
    !$acc parallel loop
    do i = 1, n
      do j = 2, size(x, 2)
        a(i, j) = a(i, j) + a(i, j - 1)
      end do
    end do
    if (any(a(:, n) /= n)) error stop 7
  end subroutine
end module

program unmerged_nests
  use unmerged
  implicit none
  integer, parameter :: n = 37
  integer :: a(n*n*3), x(n, n) = 0
  call planes(a, n)
  call moving_subscript(a, n)
  call through_component(a, n)
  call index_afterwards(a, n)
  call array_reduction(n)
  call any_rank(x, a, n)
  print '(a)', 'ok'
end program
