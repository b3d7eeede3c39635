! flags: -fopenmp
! devices: cuda
! expect: fail
! stderr: pending_event.f90:14:.*waits for an event
program pending_event
  use omp_lib
  implicit none
  integer :: x
  integer(omp_event_handle_kind) :: event
  !$omp target map(from: x)
  !$omp task detach(event) shared(x)
  x = 1
  !$omp end task
  !$omp taskwait
  call omp_fulfill_event(event)
  !$omp end target
end program
