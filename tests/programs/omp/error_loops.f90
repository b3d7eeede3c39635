! flags: -fopenmp
! expect: compile-error
subroutine misplaced(a, n)
  integer :: a(n, n), i, j
  !$omp cancel parallel   ! error: directly inside a parallel
  !$omp do ordered
  do i = 1, n
    !$omp ordered depend(source)   ! error: has a number
  end do
  !$omp tile sizes(2, 2)   ! error: rectangular
  do j = 1, n
    do i = 1, j
      a(i, j) = 0
    end do
  end do
  !$omp unroll full   ! error: constants
  do i = 1, n
    a(i, i) = 0
  end do
end subroutine

subroutine scans(a, n, s)
  integer :: a(n), s, i
  !$omp do reduction(inscan, +: s)
  do i = 1, n
    if (a(i) < 0) cycle   ! error: across a scan
    s = s + a(i)
    !$omp scan inclusive(s)
    a(i) = s
  end do
  !$omp do reduction(inscan, +: s)
  do i = 1, n
    if (n > 1) then
      !$omp scan inclusive(s)   ! error: directly
    end if
  end do
end subroutine
