! flags: -fopenacc -fopenmp
! The threads of a block share the loops of the subroutines that their gang or team calls.
module columns
  implicit none
contains
  subroutine normalize(x, n, total)
    !$acc routine vector
    integer, value :: n
    real :: x(n), total, squares(n), t
    integer :: i
    total = 0
    !$acc loop vector reduction(+:total) private(t)
    do i = 1, n
      t = x(i)
      squares(i) = t*t
      total = total + t
    end do
    if (total == 0) return
    x(1) = 0
    !$acc loop vector
    do i = 2, n
      x(i) = squares(n + 1 - i) - total
    end do
  end subroutine

  subroutine twice(x, calls)
    !$acc routine worker
    real, intent(inout) :: x(:)
    integer, intent(inout) :: calls
    real :: total
    calls = calls + 1
    call normalize(x, size(x), total)
    x(1) = total
  end subroutine

  ! The last lane's value is read after the loop, so one thread must run this.
  subroutine last_of(x, last)
    !$acc routine vector
    real :: x(:), last, t
    integer :: i
    !$acc loop vector
    do i = 1, size(x)
      t = 1
      x(i) = x(i) + t
    end do
    last = t
  end subroutine

  ! So must this, whose iterations share an array without saying that it is private.
  subroutine plus_one(x)
    !$acc routine vector
    real :: x(:), pair(2)
    integer :: i, k
    pair = 0
    !$acc loop vector
    do i = 1, size(x)
      do k = 1, 2
        pair(k) = x(i) + k - 1
      end do
      x(i) = pair(2)
    end do
  end subroutine

  subroutine fill(a)
    !$acc routine gang
    real :: a(:, :)
    integer :: i, j
    !$acc loop gang
    do j = 1, size(a, 2)
      !$acc loop vector
      do i = 1, size(a, 1)
        a(i, j) = mod(i + j, 5)*(j - 1)
      end do
    end do
  end subroutine

  subroutine reverse(x)
    real :: x(:), other(size(x))
    integer :: i
    !$omp parallel do
    do i = 1, size(x)
      other(size(x) + 1 - i) = x(i)
    end do
    x = other
  end subroutine

  subroutine summed(x, total)
    real :: x(:), total
    integer :: i
    call reverse(x)
    total = 1
    !$omp parallel do reduction(+:total)
    do i = 1, size(x)
      total = total + x(i)
    end do
  end subroutine
end module

program lane_routines
  use columns
  implicit none
  integer, parameter :: n = 300, m = 4
  real :: a(n, m), wanted(n, m), totals(m), total
  integer :: j, calls(m)

  !$acc parallel num_gangs(3) copyout(a)
  call fill(a)
  !$acc end parallel
  call fill(wanted)
  if (any(a /= wanted)) error stop 1

  calls = 0
  !$acc parallel loop gang private(total)
  do j = 1, m
    call twice(a(:, j), calls(j))
    call last_of(a(:, j), total)
    call plus_one(a(:, j))
    totals(j) = total
  end do
  do j = 1, m
    call twice(wanted(:, j), calls(j))
  end do
  if (any(a /= wanted + 2) .or. any(calls /= 2) .or. any(totals /= 1)) error stop 2

  !$omp target teams distribute
  do j = 1, m
    call summed(a(:, j), totals(j))
  end do
  if (any(totals /= sum(a, 1) + 1) .or. any(a(n:1:-1, :) /= wanted + 2)) error stop 3
  print '(a)', 'ok'
end program
