! flags: -fopenmp
! devices: host sim
! expect: pass
! Tasks get the data attributes that the rules imply, and finish before they are waited for.
program main
  implicit none
  integer :: a(100), i, total, local, first, second
  total = 0
  !$omp parallel num_threads(2) private(local)
  !$omp single
  local = 1
  !$omp task depend(out: first)
  local = local + 1
  first = local
  !$omp end task
  !$omp task depend(in: first) untied priority(1)
  second = first + local
  !$omp end task
  !$omp taskyield
  !$omp taskwait
  !$omp taskloop grainsize(10) reduction(+:total)
  do i = 1, 100
    a(i) = i
    total = total + 1
  end do
  !$omp taskgroup task_reduction(+:total)
  !$omp task in_reduction(+:total)
  total = total + fib(10)
  !$omp end task
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  if (second /= 3 .or. total /= 155 .or. sum(a) /= 5050) error stop 1
  print '(a)', 'ok'
contains
  recursive integer function fib(n) result(f)
    integer, intent(in) :: n
    integer :: x, y
    f = n
    if (n < 2) return
    !$omp task shared(x) final(n < 5) mergeable
    x = fib(n - 1)
    !$omp end task
    !$omp task shared(y) if(n > 5)
    y = fib(n - 2)
    !$omp end task
    !$omp taskwait
    f = x + y
  end function
end program
