! flags: -fopenmp
program detached_tasks
  use omp_lib
  implicit none
  integer :: x, y, z, i, seen(3)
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
  if (y /= 6) error stop 1

  ! These tasks are made before the event that they wait for is fulfilled.
  !$omp target map(from: x, seen)
  !$omp parallel num_threads(2) private(first)
  !$omp single
  !$omp task detach(first) depend(out: x)
  seen = 0
  !$omp end task
  do i = 1, 3
    !$omp task depend(inout: x) firstprivate(i)
    x = 10*x + i
    seen(i) = x
    !$omp end task
  end do
  x = 7
  call omp_fulfill_event(first)
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (any(seen /= [71, 712, 7123])) error stop 2
  print *, 'ok'
end program
