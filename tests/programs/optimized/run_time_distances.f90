! flags: -O3 -march=native
! Loops that use their own array at a distance, or at a row, which only an element gives.
module distances
  implicit none
  type :: table
    integer :: shift
    integer, allocatable :: order(:)
  end type
contains
  subroutine knapsack(best, first, last, weights, j, i)
    integer :: best(-40:), first, last, weights(:), j, i
    do i = first, last, -1
      best(i) = max(best(i), best(i - weights(j)) + j)
    end do
  end subroutine

  subroutine spill(a, b, n, t)
    integer :: n, i
    real(8) :: a(-40:n + 40), b(n)
    type(table) :: t
    do i = n, 1, -1
      a(i) = b(i) + 1
      b(i) = a(i + t%shift) / 2
    end do
  end subroutine

  subroutine eliminate(a, n, t, k)
    integer :: n, k, i, j
    real(8) :: a(n, 3)
    type(table) :: t
    do j = 2, 3
      do i = 1, n
        a(i, j) = a(i, j) - a(i, 1) * a(t%order(k), j)
      end do
    end do
  end subroutine

  ! The subscript is one of the elements that the loop sets.
  subroutine moving(a, n)
    integer :: n, a(n), i
    do i = n, 2, -1
      a(i) = a(a(n / 2)) / 2 + 1
    end do
  end subroutine
end module

program run_time_distances
  use distances
  implicit none
  integer :: best(-40:120), n, d, i, j, ended
  integer, volatile :: want(-40:120)
  real(8) :: a(-40:120), b(80), m(80, 3)
  real(8), volatile :: wanted(-40:120), c(80), row(80, 3)
  real(8), allocatable :: square(:, :)
  type(table) :: t

  call eliminate(m, 0, t, 1)
  call knapsack(best, 0, 1, [integer ::], 10**9, ended)
  if (ended /= 0) error stop 1
  do n = 1, 80, 3
    do d = -20, 20
      best = [(mod(i * i, 23), i = -40, 120)]
      want = best
      do i = n, 1, -1
        want(i) = max(want(i), want(i - d) + 2)
      end do
      call knapsack(best, n, 1, [0, d], 2, ended)
      if (any(best /= want) .or. ended /= 0) error stop 2

      a = best
      b = a(1:80) * 3
      wanted = a
      c = b
      do i = n, 1, -1
        wanted(i) = c(i) + 1
        c(i) = wanted(i + d) / 2
      end do
      t%shift = d
      call spill(a, b, n, t)
      if (any(a /= wanted) .or. any(b /= c)) error stop 3
    end do

    t%order = [(n + 1 - i, i = 1, n)]
    do d = 1, n
      square = reshape([(mod(i, 5) - 2, i = 1, 3 * n)], [n, 3])
      row(:n, :) = square
      do j = 2, 3
        do i = 1, n
          row(i, j) = row(i, j) - row(i, 1) * row(n + 1 - d, j)
        end do
      end do
      call eliminate(square, n, t, d)
      if (any(square /= row(:n, :))) error stop 4
    end do

    best(1:n) = [(n + 1 - i, i = 1, n)]
    want = best
    do i = n, 2, -1
      want(i) = want(want(n / 2)) / 2 + 1
    end do
    call moving(best(1:n), n)
    if (any(best /= want)) error stop 5
  end do
  print '(a)', 'ok'
end program
