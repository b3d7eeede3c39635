! expect: compile-error
program input_output
  implicit none
  integer, parameter :: n = 1
  integer :: u
  real :: x
  type :: list
    real, allocatable :: items(:)
  end type
  type(list) :: l

  open(u, fille='a') ! error: OPEN has no specifier FILLE=; did you mean 'file'
  open(u, file=3) ! error: FILE= must be character
  open(u, status='olde') ! error: did you mean 'old'
  open(file='a') ! error: UNIT= or NEWUNIT=
  write(x, *) u ! error: a unit must be
  write(*, 20) u ! error: no FORMAT statement has the label 20
  write(*, '(i4') u ! error: this format is wrong
  write(*, *, advance='no') u ! error: explicit format
  write(*, *, iostat=x) u ! error: IOSTAT= must be integer
  read(*, *) n ! error: cannot be changed
  print *, l ! error: allocatable or pointer components
end program
