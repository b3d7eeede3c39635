! flags: -fopenmp -march=native
! Blocks in which no trip takes a branch are skipped. Each trip that takes it still runs, and the scalars end as they would have.
program idle_trips
  implicit none
  integer, parameter :: lengths(*) = [0, 255, 256, 257, 288, 289, 1279, 1313, 2500]
  integer :: m, n, first, gap

  do m = 1, size(lengths)
    n = lengths(m)
    do first = 1, n + 1, 31
      do gap = 1, 1100, 157
        call try(n, first, gap)
      end do
    end do
    call try(n, max(n, 1), 1)
  end do
  print *, 'ok'
contains
  subroutine try(n, first, gap)
    integer, intent(in) :: n, first, gap
    real(8) :: a(n), c(-4:n - 5), grid(n, 2), excess
    integer :: marks(n), wanted(n), i, j, last, taken

    wanted = 0
    wanted(first::gap) = 1
    a = [(i - 9000*wanted(i), i = 1, n)]
    c = 0
    where (a < 0) c = 1
    if (any(c /= wanted)) error stop 1

    marks = 0
    last = 0
    excess = 0
    do i = 1, n
      excess = a(i) - 0.5d0
      if (excess > 0) cycle
      marks(i) = i
      last = i
    end do
    if (any(marks /= wanted*[(j, j = 1, n)]) .or. i /= n + 1 .or. last /= findloc(wanted, 1, 1, back=.true.)) error stop 2
    if (n > 0) then
      if (excess /= a(n) - 0.5d0) error stop 3
    end if

    grid = 0
    taken = 0
    !$omp parallel do collapse(2) reduction(+:taken)
    do j = 1, 2
      do i = 1, n
        if (a(i) < 0) then
          grid(i, j) = j
          taken = taken + 1
        end if
      end do
    end do
    if (any(grid(:, 1) /= wanted .or. grid(:, 2) /= 2*wanted) .or. taken /= 2*sum(wanted)) error stop 4
  end subroutine
end program
