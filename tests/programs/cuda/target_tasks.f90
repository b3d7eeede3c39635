! flags: -fopenmp
! Outside a parallel region a target task goes to a stream. Each way to complete one brings its results back.
program target_tasks
  use omp_lib
  implicit none
  integer :: a(2), seen, k
  integer(omp_event_handle_kind) :: event
  logical :: on_device
  a = 0

  call add(1)
  !$omp taskwait
  if (a(1) /= 1) error stop 1
  call add(2)
  !$omp barrier
  if (a(1) /= 3) error stop 2
  !$omp taskgroup
  call add(3)
  !$omp end taskgroup
  if (a(1) /= 6) error stop 3
  call add(4)
  !$omp taskwait depend(in: a)
  if (a(1) /= 10) error stop 4
  call add(5)
  !$omp task depend(in: a) shared(seen)
  seen = a(1)
  !$omp end task
  !$omp taskwait
  if (seen /= 15) error stop 5
  call add(6)
  !$omp single
  seen = 0
  !$omp end single
  if (a(1) /= 21) error stop 6

  ! Every other task runs on the host.
  do k = 1, 4
    on_device = mod(k, 2) == 1
    !$omp target nowait depend(inout: a) map(a) if(on_device)
    a(1) = 2*a(1) + k
    !$omp end target
  end do
  call add(1)
  !$omp target nowait depend(inout: a) map(a) device(omp_get_initial_device())
  a(2) = a(1)
  !$omp end target
  !$omp taskwait
  if (any(a /= 363)) error stop 7

  ! These need no dependence, since each mapping is made and ended as a whole.
  do k = 1, 2
    !$omp target nowait map(a)
    a(k) = k
    !$omp end target
  end do
  !$omp taskwait
  if (any(a /= [1, 2])) error stop 8
  !$omp target enter data map(to: a) nowait
  !$omp target nowait map(a)
  a(2) = a(1) + 6
  !$omp end target
  !$omp target exit data map(from: a) nowait
  !$omp taskwait
  if (any(a /= [1, 7])) error stop 9

  !$omp task detach(event) depend(out: a)
  a(1) = 100
  !$omp end task
  call add(1)
  call omp_fulfill_event(event)
  !$omp taskwait
  if (a(1) /= 101) error stop 10

  ! The end of the program completes this one.
  call add(1)
  print *, 'ok'
contains
  subroutine add(n)
    integer, intent(in) :: n
    !$omp target nowait depend(inout: a) map(a)
    a(1) = a(1) + n
    !$omp end target
  end subroutine
end program
