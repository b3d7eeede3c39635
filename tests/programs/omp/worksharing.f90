! flags: -fopenmp
! devices: host sim
! expect: pass
! Schedules, sections, single, workshare and ordered, with their implied barriers, also when orphaned.
program main
  implicit none
  integer, parameter :: n = 1000
  integer :: a(n), b(n), order(n), i, next, total, which, wrong
  a = 0; next = 0; total = 0; wrong = 0
  !$omp parallel num_threads(4)
  !$omp do schedule(static, 7)
  do i = 1, n
    a(i) = i
  end do
  !$omp do schedule(guided)
  do i = 1, n
    b(i) = a(n + 1 - i)
  end do
  !$omp workshare
  a = a + b
  !$omp end workshare
  !$omp do schedule(runtime)
  do i = 1, n
    a(i) = a(i) - n
  end do
  !$omp end do nowait
  !$omp barrier
  call add_up(a, total)
  !$omp do ordered schedule(monotonic: dynamic)
  do i = 1, n
    !$omp ordered
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  !$omp sections lastprivate(which) reduction(+:total)
  which = 1
  total = total + 10
  !$omp section
  which = 2
  total = total + 20
  !$omp section
  which = 3
  !$omp end sections
  !$omp single
  total = total + 1
  !$omp end single
  !$omp masked filter(2)
  total = total + 2
  !$omp end masked
  !$omp flush
  !$omp end parallel
  if (total /= n + 33 .or. which /= 3 .or. any(order /= [(i, i = 1, n)])) error stop 1
  call add_up(a, total)
  if (total /= 2*n + 33) error stop 2
  !$omp parallel workshare
  b = 2*a
  total = sum(b)
  !$omp end parallel workshare
  if (total /= 2*n) error stop 3
  print '(a)', 'ok'
contains
  subroutine add_up(x, sum)
    integer :: x(:), sum, k
    !$omp do reduction(+:sum)
    do k = 1, size(x)
      sum = sum + x(k)
    end do
  end subroutine
end program
