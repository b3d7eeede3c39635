! flags: -fopenacc
! Running a parallel loop in blocks of lanes keeps each iteration's private values and order of operations.
module columns
  implicit none
contains
  subroutine settle(nz, top, x, total)
    !$acc routine seq
    integer, intent(in) :: nz
    real(8), value :: top
    real(8), intent(inout) :: x(0:nz - 1), total
    real(8) :: saved(nz), pair(2)
    integer :: k
    saved = x
    do k = 1, nz - 1
      if (x(k) < 0.5d0) cycle
      pair = [top, x(k - 1)]
      top = exp(-sum(pair))
      x(k) = saved(k + 1) + top
    end do
    total = total + top + sum(saved)
  end subroutine
end module
program across_outer_loop
  use columns
  implicit none
  integer, parameter :: nz = 23
  real(8), allocatable :: a(:, :), want(:, :), x(:, :), y(:, :), totals(:), wanted(:)
  real(8) :: scratch(nz), w, grand, most(nz), want_most(nz)
  integer :: n, i, k
  do n = 0, 300, 75
    a = reshape([(modulo(0.37d0*i, 1d0), i=1, n*nz)], [n, nz])
    x = transpose(a)
    y = x
    want = a
    totals = [(i, i=1, n)]
    wanted = totals
    want_most = -1
    do i = 1, n
      call settle(nz, 1d0*i, y(:, i), wanted(i))
      w = i
      do k = 2, nz
        w = w/2 + a(i, k - 1)
        want(i, k) = w + a(i, 1)
      end do
      want(i, :) = want(i, nz:1:-1)
      want_most = max(want_most, want(i, :))
    end do

    !$acc parallel loop
    do i = 1, n
      call settle(nz, 1d0*i, x(:, i), totals(i))
    end do
    if (any(abs(x - y) > 1d-12) .or. any(abs(totals - wanted) > 1d-11)) error stop 1

    grand = 0
    most = -1
    !$acc parallel loop private(scratch, w) reduction(+:grand) reduction(max:most)
    do i = 1, n
      w = i
      scratch(1) = a(i, 1)
      do k = 2, nz
        w = w/2 + a(i, k - 1)
        scratch(k) = w + scratch(1)
      end do
      do k = nz, 1, -1
        a(i, k) = scratch(nz + 1 - k)
        grand = grand + a(i, k)
        if (a(i, k) > most(k)) most(k) = a(i, k)
      end do
    end do
    if (any(abs(a - want) > 1d-12) .or. abs(grand - sum(want)) > 1d-8 .or. any(abs(most - want_most) > 1d-12)) error stop 2
  end do
  print '(a)', 'ok'
end program
