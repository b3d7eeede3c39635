! Lists and strings that grow in place.
program appending
  implicit none
  type named
    character(:), allocatable :: name
    integer, allocatable :: parts(:)
  end type
  type(named), allocatable :: all(:)
  type(named) :: item
  integer, allocatable :: v(:)
  character(:), allocatable :: s
  character(:, kind=4), allocatable :: wide
  integer :: i, j

  allocate (v(-1:0), source=[1, 2])
  v = [v, (i, i = 1, 0)]
  if (lbound(v, 1) /= -1) error stop 1
  v = [v, v(0) + size(v), v]
  if (lbound(v, 1) /= 1 .or. any(v /= [1, 2, 4, 1, 2])) error stop 2
  do i = 1, 2000
    v = [v, (v(size(v)) + j, j = 1, 1)]
  end do
  if (size(v) /= 2005 .or. v(2005) /= 2002 .or. v(3) /= 4) error stop 3

  allocate (all(0))
  item = named('', [integer ::])
  do i = 1, 300
    item%name = item%name//achar(97 + mod(i, 26))
    all = [all, item, named('x', [i])]
    all(1)%parts = [all(1)%parts, i]
  end do
  all = [all, all(3)]
  all(3)%name = 'changed'
  if (size(all) /= 601 .or. all(601)%name /= 'bc' .or. len(all(599)%name) /= 300 .or. all(600)%parts(1) /= 300) error stop 4
  if (sum(all(1)%parts) /= 300*301/2) error stop 5

  s = 'ab'
  s = s//s(2:2)//s
  s = s//''
  s = s//'-'//trim(item%name(:2))
  if (s /= 'abbab-bc' .or. len(s) /= 8) error stop 6
  wide = 4_'a'
  wide = wide//4_'bc'//char(1000, 4)
  if (wide /= 4_'abc'//char(1000, 4)) error stop 7
  print *, 'ok'
end program
