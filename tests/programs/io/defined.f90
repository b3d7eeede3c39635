! Defined I/O in every style, with polymorphic items, components and a child that is a parent too.
module shapes
  implicit none
  type :: point
    integer :: x = 0, y = 0
  contains
    procedure :: put, get, save, load
    generic :: write(formatted) => put
    generic :: read(formatted) => get
    generic :: write(unformatted) => save
    generic :: read(unformatted) => load
  end type
  type, extends(point) :: named
    character(:), allocatable :: name
  contains
    procedure :: put => put_named
  end type
  type :: segment
    real :: weight = 0
    type(point) :: ends(2)
  end type
  type :: tag
    sequence
    integer :: n
  end type
  interface write(formatted)
    module procedure put_tag
  end interface
contains
  subroutine put(p, unit, kind, values, status, message)
    class(point), intent(in) :: p
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    if (kind == 'DTshow') then
      write (unit, '(a,*(:,1x,i0))', iostat=status) kind, values
    else if (kind == 'DTfail') then
      status = 77
      message = 'refused'
    else
      write (unit, '(t1,a,i0,a,i0,a)', iostat=status, iomsg=message) '<', p%x, ' ', p%y, '>'
    end if
  end subroutine

  subroutine put_named(p, unit, kind, values, status, message)
    class(named), intent(in) :: p
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, '(a,dt)', iostat=status, iomsg=message) p%name, p%point
  end subroutine

  subroutine get(p, unit, kind, values, status, message)
    class(point), intent(inout) :: p
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    read (unit, '(1x,i1,1x,i1,1x)', iostat=status, iomsg=message) p%x, p%y
  end subroutine

  subroutine save(p, unit, status, message)
    class(point), intent(in) :: p
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, iostat=status) int(p%y, 1)
    write (unit, iostat=status) int(p%x, 1)
  end subroutine

  subroutine load(p, unit, status, message)
    class(point), intent(inout) :: p
    integer, intent(in) :: unit
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    integer(1) :: x, y
    read (unit, iostat=status, iomsg=message) y, x
    p%x = x
    p%y = y
  end subroutine

  subroutine put_tag(t, unit, kind, values, status, message)
    type(tag), intent(in) :: t
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    integer :: i
    write (unit, '(*(a))', iostat=status) ('#', i = 1, t%n), kind(:1)
  end subroutine
end module

program defined
  use shapes
  implicit none
  type(point) :: p, row(3)
  class(point), allocatable :: any_point, many(:)
  type(segment) :: s
  character(60) :: line, lines(8), message
  integer :: i, n, u, status
  integer(1) :: bytes(2)
  namelist /group/ p, s, n

  p = point(1, 2)
  row = [(point(i, i + 1), i = 1, 3)]
  s = segment(0.5, row(2:))
  write (line, '(a,dt,a)') 'at ', p, '!'
  call expect('at <1 2>!')
  write (line, '(dt"show"(3,-4),1x,dt"show")') p, p
  call expect('DTshow 3 -4 DTshow')
  write (line, '(2i2,dt)') p, p
  call expect(' 1 2<1 2>')
  write (line, '(*(dt,:,","))') row(3:1:-2), (row(i), i = 1, 2), point(7, 8)
  call expect('<3 4>,<1 2>,<1 2>,<2 3>,<7 8>')
  write (line, '(f3.1,2dt)') s
  call expect('0.5<2 3><3 4>')
  write (line, *) p, tag(2), 'end'
  call expect(' <1 2> ##L end')

  any_point = named(5, 6, 'home')
  allocate (many, source=[named(1, 1, 'a'), named(2, 2, 'bc')])
  write (line, '(3dt)') any_point, many
  call expect('home<5 6>a<1 1>bc<2 2>')
  write (line, '(2i2)', iostat=status) any_point
  if (status <= 0) error stop 'components of a polymorphic item'
  write (line, '(dt"fail")', iostat=status, iomsg=message) p
  if (status /= 77 .or. message /= 'refused') error stop 'status of a child'

  line = '<9 8>, , <7 6> 5'
  read (line, *) row, n
  if (any(row%x /= [9, 2, 7]) .or. n /= 5) error stop 'list input'
  line = '<9 8>'
  read (line(:3), '(dt)', iostat=status) p
  if (.not. is_iostat_eor(status)) error stop 'end of record'

  p = point(1, 2)
  write (lines, nml=group)
  if (lines(2) /= ' P=<1 2>' .or. lines(5) /= ' S%ENDS(2)=<3 4>') error stop 'namelist output'
  p = point()
  s%ends = point()
  read (lines, nml=group)
  if (p%y /= 2 .or. any(s%ends%x /= [2, 3])) error stop 'namelist input'

  open (newunit=u, status='scratch', form='unformatted')
  write (u) p, 42, row
  rewind (u)
  read (u) bytes, n
  if (any(bytes /= [2, 1]) .or. n /= 42) error stop 'unformatted output'
  rewind (u)
  read (u) any_point, n, s%ends
  if (any_point%x /= 1 .or. any(s%ends%y /= [8, 3])) error stop 'unformatted input'
  read (u, iostat=status) p
  if (.not. is_iostat_end(status)) error stop 'end of file'
  print '(a)', 'ok'
contains
  subroutine expect(text)
    character(*), intent(in) :: text
    if (line /= text) error stop line
  end subroutine
end program
