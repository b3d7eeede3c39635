! flags: -std=f2003
! expect: compile-error
program standard
  integer :: i
  logical :: flag
  real :: x
  flag = i ! error: is an extension
  do x = 1, 2 ! error: was deleted in Fortran 95
  end do
end program
