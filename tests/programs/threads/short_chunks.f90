! flags: -fopenmp
! env: OMP_NUM_THREADS=3
! Whole chunks of a constant size run in a loop of their own, and the last in another.
program short_chunks
  use omp_lib
  implicit none
  integer(8) :: runs(-5:70)
  integer :: n, i, last, total

  do n = -6, 70
    runs = 0
    last = -99
    total = 0
    !$omp parallel do schedule(static, 8) lastprivate(last) reduction(+: total)
    do i = -5, n
      runs(i) = runs(i) + i + 6
      total = total + i
      last = i
    end do
    if (any(runs /= [(merge(i + 6, 0, i <= n), i = -5, 70)])) error stop 1
    if (total /= sum([(i, i = -5, n)]) .or. n >= -5 .and. last /= n) error stop 2
  end do

  !$omp parallel do schedule(static, 9) lastprivate(i)
  do i = huge(i) - 71, huge(i) - 1
    runs(huge(i) - i - 1) = omp_get_thread_num()
  end do
  if (i /= huge(i)) error stop 3
  if (any(runs(70:0:-1) /= [(mod(n/9, 3), n = 0, 70)])) error stop 4

  runs = 0
  !$omp teams distribute parallel do num_teams(2) dist_schedule(static, 27) schedule(static, 8)
  do i = -5, 70
    runs(i) = runs(i) + i
  end do
  if (any(runs /= [(i, i = -5, 70)])) error stop 5

  ! These chunks are shorter than a cache line.
  runs = -1
  !$omp parallel do schedule(static, 4)
  do i = 0, 70
    runs(i) = runs(i) + 1 + i
  end do
  !$omp parallel do schedule(static, 1)
  do i = 0, 70
    runs(i) = runs(i) + i
  end do
  if (any(runs /= [(merge(2*i, -1, i >= 0), i = -5, 70)])) error stop 6
  print '(a)', 'ok'
end program
