! flags: -fcheck=pointer
! expect: fail
! stderr: pointer_check.f90:8:\d+: error: the pointer p is not associated
program pointer_check
  implicit none
  integer, pointer :: p => null()
  if (associated(p)) print *, p
  p = 1
end program
