! An implied DO with no trips evaluates nothing of its items.
program implied_do_no_trips
  implicit none
  type row
    integer, allocatable :: v(:)
  end type
  type(row), pointer :: nowhere => null()
  type(row) :: rows(2)
  integer, allocatable :: first(:)
  integer :: a(4), m(2, 2), i, j, n, zero
  character(40) :: line

  n = 0
  zero = 0
  j = 5
  write (line, '(a, *(i2))') 'x', (a(first(1) + i), i=1, n), (a(i + 10/zero), i=1, n), (m(i, j), i=1, n), (nowhere%v(i), i=1, n), 7
  if (line /= 'x 7') error stop 1
  write (line, '(a, *(i2))') 'y', ((m(i, j), i=1, first(1)), j=1, n), ((m(i, j), i=1, n), j=1, 9), (first(i), i=1, n)
  if (line /= 'y' .or. j /= 10) error stop 2
  call shifted()

  first = [2, 1]
  rows(2)%v = [0, 0, 0]
  line = '2 8 9 1 5'
  read (line, *) n, (rows(first(1))%v(i + first(2)), i=1, n), j, (a(rows(2)%v(2) - 7 + i), i=1, j)
  if (any(rows(2)%v /= [0, 8, 9]) .or. a(2) /= 5) error stop 3
  print '(a)', 'ok'
contains
  subroutine shifted(offset)
    integer, intent(in), optional :: offset
    read (line, *) (a(offset + i), i=1, n)
  end subroutine
end program
