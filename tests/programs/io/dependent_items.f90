! An input item sees the values that earlier items of its statement define.
program dependent_items
  implicit none
  type :: row
    integer :: n
    integer :: values(4)
  end type
  type(row) :: rows(2)
  character(80) :: line
  integer, allocatable :: heap(:)
  integer, target :: t
  integer, pointer :: p
  integer :: a(5), chain(0:4), n, i, j

  a = 0
  line = '3 10 20 30 40'
  read (line, *) n, a(:n), j
  if (any(a /= [10, 20, 30, 0, 0]) .or. j /= 40) error stop 1

  allocate (heap(0:4), source=0)
  n = 0
  read (line, *) n, (heap(i), i=1, n), a(i)
  if (any(heap /= [0, 10, 20, 30, 0]) .or. a(4) /= 40 .or. i /= 4) error stop 2

  line = '2 7 8 1'
  read (line, *) n, (heap(i), i=1, n), n
  if (i /= 3 .or. n /= 1 .or. any(heap(1:2) /= [7, 8])) error stop 3

  line = '2 5 1 6'
  read (line, *) (j, a(j), i=1, 2)
  if (any(a(1:2) /= [6, 5])) error stop 4

  chain = 0
  chain(0) = 1
  line = '3 2 4'
  read (line, *) (chain(chain(i - 1)), i=1, 2)
  if (any(chain /= [1, 3, 0, 2, 0])) error stop 5

  line = '2 1 2 3 4 5 6'
  read (line, *) (rows(j)%n, (rows(j)%values(i), i=1, rows(j)%n), j=1, 2)
  if (any(rows%n /= [2, 3]) .or. any(rows(2)%values(:3) /= [4, 5, 6])) error stop 6

  p => t
  t = 1
  line = '5 99'
  read (line, *) p, a(t)
  if (a(5) /= 99) error stop 7
  print *, 'ok'
end program
