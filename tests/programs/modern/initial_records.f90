! A structure constructor in an initial value may give a pointer component its target.
module commands
  implicit none
  type :: command
    character(8) :: name
    procedure(twice), pointer, nopass :: run
    integer, pointer :: calls => null()
  end type
  integer, target :: count = 0
contains
  integer function twice(n)
    integer, intent(in) :: n
    twice = 2*n
  end function
  integer function square(n)
    integer, intent(in) :: n
    square = n*n
  end function
end module

program initial_records
  use commands
  implicit none
  type(command) :: table(2) = [command('twice', twice), command('square', square, count)]
  type(command) :: single = command('twice', twice, count), parts
  data parts%calls /count/, parts%name /'parts'/
  count = 5
  if (table(1)%run(3) /= 6 .or. table(2)%run(3) /= 9 .or. associated(table(1)%calls) .or. table(2)%calls /= 5) stop 1
  if (single%name /= 'twice' .or. single%run(1) /= 2 .or. single%calls /= 5) stop 2
  if (parts%name /= 'parts' .or. parts%calls /= 5) stop 3
  print '(a)', 'ok'
end program
