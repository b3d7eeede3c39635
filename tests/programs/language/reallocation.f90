! Assignment gives an allocatable the shape, bounds and length of the right side.
program reallocation
  implicit none
  integer, allocatable, target :: a(:), b(:, :), s
  integer, pointer :: p(:)
  character(:), allocatable :: text, list(:)
  integer :: c(-1:1), i
  c = [7, 8, 9]
  a = c
  if (lbound(a, 1) /= -1 .or. any(a /= c)) error stop 1
  p => a
  a = [1, 2, 3]
  if (lbound(a, 1) /= -1 .or. .not. associated(p, a)) error stop 2
  a = [a, 4]
  if (lbound(a, 1) /= 1 .or. any(a /= [1, 2, 3, 4])) error stop 3
  a = a(2:3)
  if (any(a /= [2, 3])) error stop 4
  a = pack(a, a > 5)
  if (.not. allocated(a) .or. size(a) /= 0) error stop 5
  do i = 1, 40
    a = [a, i]
  end do
  if (sum(a) /= 820) error stop 6
  b = reshape(a, [8, 5])
  b = transpose(b)
  if (any(shape(b) /= [5, 8]) .or. b(2, 1) /= 9) error stop 7
  s = 3
  if (s /= 3) error stop 8
  text = 'ab'
  text = text//'c'//text
  text = text(2:)
  if (text /= 'bcab' .or. len(text) /= 4) error stop 9
  list = ['one', 'two']
  list = [character(5) :: list, 'three']
  list = list//'!'
  if (len(list) /= 6 .or. list(3) /= 'three!') error stop 10
  a = squares(3)
  if (lbound(a, 1) /= 1 .or. any(a /= [0, 1, 4])) error stop 11
  print '(a)', 'ok'
contains
  function squares(n)
    integer, intent(in) :: n
    integer :: squares(0:n - 1)
    squares = [(i*i, i=0, n - 1)]
  end function
end program
