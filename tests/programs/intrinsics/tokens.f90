program tokens
  use, intrinsic :: iso_c_binding
  implicit none
  character(*), parameter :: text = 'first,second;;x'
  character(:), allocatable :: parts(:), marks(:)
  integer, allocatable :: first(:), last(:)
  integer(8) :: pos
  call tokenize(text, ',;', parts, marks)
  if (len(parts) /= 6 .or. any(parts /= [character(6) :: 'first', 'second', '', 'x'])) error stop 1
  if (any(marks /= [',', ';', ';'])) error stop 2
  call tokenize(text, ',;', first, last)
  if (any(first /= [1, 7, 14, 15]) .or. any(last /= [5, 12, 13, 15])) error stop 3
  call tokenize('', ',', last=last, first=first)
  if (any(first /= [1]) .or. any(last /= [0])) error stop 4
  pos = 6
  call split(text, ',;', pos)
  if (pos /= 13) error stop 5
  call split(text, ',;', pos, back=.true.)
  if (pos /= 6) error stop 6
  if (f_c_string('a ') /= 'a' // c_null_char .or. len(f_c_string('a ', asis=.true.)) /= 3) error stop 7
  print '(a)', 'ok'
end program
