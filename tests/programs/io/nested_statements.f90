! A function in an output list may use internal files and other units.
program nested_statements
  implicit none
  character(20) :: line
  integer :: i

  write (line, '(*(a))') (spelled(i), ',', i=9, 11)
  if (line /= '9,10,11,') error stop 1
  print *, 'ok'
contains
  function spelled(n) result(text)
    integer, intent(in) :: n
    character(:), allocatable :: text
    character(12) :: digits
    write (digits, '(i0)') n
    text = trim(digits)
  end function
end program
