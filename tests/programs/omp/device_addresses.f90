! flags: -fopenmp
! devices: sim
! expect: pass
! use_device_addr and use_device_ptr hand out addresses that has_device_addr and is_device_ptr take.
program main
  use iso_c_binding
  implicit none
  integer, target :: a(4)
  integer, pointer :: view(:)
  type(c_ptr) :: p
  a = 1
  p = c_loc(a)
  !$omp target data map(tofrom: a) use_device_addr(a)
  !$omp target has_device_addr(a)
  a = a + 1
  !$omp end target
  !$omp end target data
  if (any(a /= 2)) error stop 1
  !$omp target data map(tofrom: a) use_device_ptr(p)
  if (c_associated(p, c_loc(a))) error stop 2
  !$omp target is_device_ptr(p) private(view)
  call c_f_pointer(p, view, [4])
  view = 5
  !$omp end target
  if (any(a /= 2)) error stop 3
  !$omp end target data
  if (any(a /= 5) .or. .not. c_associated(p, c_loc(a))) error stop 4
  print '(a)', 'ok'
end program
