! flags: -fopenmp
! use_device_ptr may name a c_ptr that is absent.
program absent_device_pointer
  use, intrinsic :: iso_c_binding
  implicit none
  integer, target :: a(4)
  !$omp target data map(a)
  if (given() .or. .not. given(c_loc(a))) error stop 1
  !$omp end target data
  print '(a)', 'ok'
contains
  logical function given(address)
    type(c_ptr), optional :: address
    !$omp target data use_device_ptr(address)
    given = present(address)
    if (given .neqv. passed_on(address)) error stop 2
    !$omp end target data
  end function
  logical function passed_on(address)
    type(c_ptr), optional :: address
    passed_on = present(address)
  end function
end program
