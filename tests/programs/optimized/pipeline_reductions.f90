! flags: -fopenmp -fopenacc
! devices: host sim
! env: OMP_NUM_THREADS=3
! Reductions and teams give the same results when kernels go through large arrays together.
program pipeline_reductions
  use omp_lib
  implicit none
  integer, parameter :: n = 402
  ! The rows are far apart, so the arrays count as large.
  integer :: a(16384, n), b(16384, n)
  integer :: j, s, last
  real :: least
  logical :: odd

  last = n - command_argument_count()
  a(1, :) = [(j, j = 1, n)]
  b(1, :) = 0

  ! Two reductions end in one variable, one after the other.
  s = 0
  !$omp parallel
  !$omp do reduction(+:s)
  do j = 1, last
    s = s + a(1, j)
  end do
  !$omp do reduction(max:s)
  do j = 1, last
    s = max(s, 100*a(1, j))
  end do
  !$omp end parallel
  if (s /= n*(n + 1)/2) error stop 1

  ! A thread sees all that it has gathered so far.
  s = 0
  !$omp parallel
  !$omp do
  do j = 1, last
    a(1, j) = 1
  end do
  !$omp do schedule(static) reduction(+:s)
  do j = 1, last
    s = s + a(1, j)
    b(1, j) = s
  end do
  !$omp end parallel
  if (any(b(1, :) /= [(mod(j, n/3) + 1, j = 0, n - 1)])) error stop 2

  ! Each thread's copy counts once.
  s = 0
  !$omp parallel do
  do j = 1, last
    a(1, j) = 2
  end do
  !$omp parallel do reduction(+:s)
  do j = 1, last
    if (a(1, j) > 0) s = 1
  end do
  if (s /= 3) error stop 3

  ! One operator's result goes into another's.
  s = 0
  !$omp teams reduction(+:s)
  !$omp distribute parallel do reduction(max:s)
  do j = 1, last
    s = max(s, a(1, j))
  end do
  !$omp end teams
  !$omp parallel do
  do j = 1, last
    a(1, j) = j
  end do
  if (s /= 2) error stop 4

  ! These are carried from piece to piece.
  s = 5
  least = 9
  odd = .false.
  !$acc parallel loop reduction(+:s) reduction(.neqv.:odd)
  do j = 1, last
    s = s + a(1, j)
    odd = odd .neqv. a(1, j) > 1
  end do
  !$acc parallel loop reduction(min:least)
  do j = 1, last
    least = min(least, abs(a(1, j) - 99.5))
  end do
  if (s /= 5 + n*(n + 1)/2 .or. least /= 0.5 .or. .not. odd) error stop 5

  ! The teams are the caller's.
  call omp_set_max_active_levels(2)
  a(1, :) = 0
  !$omp teams num_teams(2) thread_limit(2)
  call distribute(a, last)
  !$omp end teams
  if (any(a(1, :) /= 3)) error stop 6
  print '(a)', 'ok'
contains
  subroutine distribute(a, last)
    integer :: a(16384, n), last, j

    !$omp distribute parallel do dist_schedule(static)
    do j = 1, last
      a(1, j) = a(1, j) + 1
    end do
    !$omp distribute parallel do dist_schedule(static)
    do j = 1, last
      a(1, j) = a(1, j) + 2
    end do
  end subroutine
end program
