! Implied DOs, vector subscripts and arrays of records, longer than one batch of items.
program implied_do
  implicit none
  integer, parameter :: n = 300
  type :: base
    integer :: id
  end type
  type, extends(base) :: item
    real(8) :: weight(2)
    character(3) :: tag
  end type
  type(item) :: items(n), copies(n)
  integer :: m(n, 3), back(n, 3), flat(3 * n), order(3), i, j, unit, length
  character(40) :: line

  m = reshape([(i, i=1, 3 * n)], shape(m))
  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) ((m(i, j), j=1, 3), i=1, n)
  write (unit) ((m(i, j), i=n, 1, -1), j=1, 3)
  if (i /= 0 .or. j /= 4) error stop 1
  write (unit) (i, 2 * m(i, 1:2), i=1, n)
  do i = 1, n
    items(i) = item(i, [i, -i], achar(65 + mod(i, 26)))
  end do
  write (unit) items

  rewind (unit)
  read (unit) flat
  if (any(flat /= reshape(transpose(m), [3 * n]))) error stop 2
  read (unit) ((back(i, j), i=1, n), j=1, 3)
  if (any(back /= m(n:1:-1, :))) error stop 3
  read (unit) (back(i, :), i=1, n)
  if (any(back(:, 1) /= m(:, 1)) .or. any(back(:, 2:) /= 2 * m(:, :2))) error stop 4
  read (unit) copies(n:1:-1)
  if (any(copies(n:1:-1)%id /= items%id) .or. any(copies(n:1:-1)%tag /= items%tag)) error stop 5
  if (any(copies(1)%weight /= [n, -n])) error stop 6
  close (unit)

  order = [3, 1, 2]
  line = '1 2 3 4 5 6'
  read (line, *) back(order, 1:2)
  if (any(back(1:3, 1) /= [2, 3, 1]) .or. any(back(1:3, 2) /= [5, 6, 4])) error stop 7

  write (line, '(*(a, i0))') (repeat('-', i), i, i=1, 3), ('x', j, j=1, 0)
  if (line /= '-1--2---3') error stop 8
  inquire (iolength=length) items(:2), (m(i, 1), i=1, 5), line
  if (length /= 2 * 23 + 20 + 40) error stop 9
  print *, 'ok'
end program
