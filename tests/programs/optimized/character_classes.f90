! Searches in which one string is a constant and the other one character agree with those of variables.
program character_classes
  implicit none
  character(*), parameter :: set = 'aba '//char(0)//char(200)//'9'
  character(:), allocatable :: same, none, one
  character :: c
  integer :: code
  same = set
  none = ''
  do code = 0, 255
    c = char(code)
    one = c
    if (scan(c, set) /= scan(one, same) .or. verify(c, set) /= verify(one, same) .or. index(set, c) /= index(same, one)) error stop 1
    if (scan(set, c, .true.) /= scan(same, one, .true.) .or. verify(set, c, .true.) /= verify(same, one, .true.)) error stop 2
    if (index(set, c, .true., 8) /= index(same, one, .true.) .or. index(set, c, code > 50) /= index(same, one, code > 50)) error stop 3
    if (index(c, '') /= 1 .or. index(c, '', .true.) /= 2 .or. index('', c) /= 0 .or. verify(c, '') /= verify(one, none)) error stop 4
    if (index(repeat('-', 130)//'x', c) /= merge(131, merge(1, 0, c == '-'), c == 'x')) error stop 5
  end do
  c = 'a'
  if (index(set, c, .true.) /= 3 .or. any(scan([c, 'z', '9'], set) /= [1, 0, 1])) error stop 6
  print '(a)', 'ok'
end program
