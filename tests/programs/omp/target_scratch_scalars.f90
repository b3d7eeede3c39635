! flags: -fopenmp
! Each thread has its own copy of a scalar that only some iterations set, unless the loop synchronizes.
program target_scratch_scalars
  use omp_lib
  implicit none
  integer, parameter :: n = 2000
  integer :: a(n), thread(n), ticket(n), i, work, next
  work = 7
  !$omp target parallel do num_threads(2) schedule(static) map(from: a, thread)
  do i = 1, n
    if (i == 1) work = 5
    a(i) = work
    thread(i) = omp_get_thread_num()
  end do
  if (any(a /= merge(5, 7, thread == 0))) error stop 1

  next = 0
  !$omp target parallel do map(from: ticket)
  do i = 1, n
    !$omp critical
    next = next + 1
    ticket(i) = next
    !$omp end critical
  end do
  if (sum(ticket) /= n*(n + 1)/2) error stop 2
  print '(a)', 'ok'
end program
