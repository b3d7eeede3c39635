! An implied DO whose limits ask about the array that it reads, or about a section that depends on earlier input.
program implied_do_to_size
  implicit none
  integer, allocatable :: a(:), m(:, :)
  character(:), allocatable :: word
  character(40) :: line
  integer :: i, j, k

  allocate (a(0:3), m(2, 3), source=0)
  word = 'abc'
  line = '2 3 4 5 6 7 8 9'
  read (line, *) (a(i), i=lbound(a, 1), ubound(a, 1))
  if (any(a /= [2, 3, 4, 5]) .or. i /= 4) error stop 1
  read (line, *) ((m(i, j), i=1, size(m, 1)), j=1, size(m, 2))
  if (any([m] /= [2, 3, 4, 5, 6, 7]) .or. j /= 4) error stop 2
  a = 0
  k = 1
  read (line, *) k, (a(i), i=1, size(m, k))
  if (any(a /= [0, 3, 4, 5])) error stop 3
  a = 0
  k = 0
  read (line, *) k, (a(i), i=1, size(a(1:k)))
  if (any(a /= [0, 3, 4, 0])) error stop 4
  a = 0
  k = 3
  read (line, *) k, word, (a(i), i=1, len(word(:k)))
  if (any(a /= [0, 4, 5, 0])) error stop 5
  a = 0
  read (line, *) word, (a(i), i=1, len(trim(word)))
  if (any(a /= [0, 3, 0, 0])) error stop 6
  print '(a)', 'ok'
end program
