! flags: -fopenmp
! devices: cuda
! expect: fail
! stderr: pending_event.f90:15:.*waiting for an event that is fulfilled later
! A task that a GPU would have to put off must not run early.
program pending_event
  use omp_lib
  implicit none
  integer :: x
  integer(omp_event_handle_kind) :: event
  !$omp target map(from: x)
  !$omp task detach(event) depend(out: x) shared(x)
  x = 1
  !$omp end task
  !$omp task depend(in: x) shared(x)
  x = x + 1
  !$omp end task
  call omp_fulfill_event(event)
  !$omp end target
end program
