! flags: -fopenmp
program detached_tasks
  use omp_lib
  implicit none
  integer :: x, y, z
  integer(omp_event_handle_kind) :: first, second

  !$omp target map(from: x, y, z)
  !$omp parallel num_threads(2) private(first, second)
  !$omp single
  !$omp task detach(first) depend(out: x)
  y = 1
  !$omp end task
  !$omp taskgroup
  !$omp task detach(second) depend(out: z)
  z = 5
  call omp_fulfill_event(second)
  !$omp end task
  !$omp end taskgroup
  !$omp task depend(in: z)
  !$omp taskwait
  x = z
  call omp_fulfill_event(first)
  !$omp end task
  !$omp task depend(in: x)
  y = y + x
  !$omp end task
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (y /= 6) error stop
  print *, 'ok'
end program
