! flags: -fopenmp
! Array items of which the input phase names only elements, with bounds that do not start at 1.
program array_elements
  implicit none
  integer, parameter :: n = 20011
  integer :: key(n), rank(n), counts(-2:2), want(-2:2), i, j
  real(8), allocatable :: best(:, :)
  real(8) :: seen(n), best_so_far(0:1, 3:4)

  key = [(mod(i*i, 5) - 2, i = 1, n)]
  counts = 10
  allocate (best(0:1, 3:4), source=-1d0)
  !$omp parallel do reduction(inscan, +:counts) reduction(inscan, max:best) private(j)
  do i = 1, n
    rank(i) = counts(key(i))
    seen(i) = best(mod(i, 2), 4)
    !$omp scan exclusive(counts, best)
    counts(key(i)) = counts(key(i)) + 1
    do j = 3, 4
      if (key(i) > 0) best(mod(i, 2), j) = max(best(mod(i, 2), j), real(j*mod(i, 1000), 8))
    end do
  end do

  want = 10
  best_so_far = -1
  do i = 1, n
    if (rank(i) /= want(key(i)) .or. seen(i) /= best_so_far(mod(i, 2), 4)) error stop 1
    want(key(i)) = want(key(i)) + 1
    if (key(i) > 0) best_so_far(mod(i, 2), :) = max(best_so_far(mod(i, 2), :), real([3, 4]*mod(i, 1000), 8))
  end do
  if (any(counts /= want) .or. any(best /= best_so_far)) error stop 2
  print *, 'ok'
end program
