! A word that ends a record is a name if an equals sign comes next, and otherwise a value.
type pair
  integer :: v(2) = 0
end type
type(pair) :: p(2)
real :: x(3) = 0
logical :: flags(3) = .false.
integer :: inf = 0, t = 0, a(2, 2) = 0, status
character(30) :: text(9)
namelist /g/ x, flags, inf, t, a, p

text = [character(30) :: '&g x = 1, inf', 'inf ! the name', '', '= 2 flags = t', 't', '= 3 /', '', '', '']
read (text, g)
if (x(1) /= 1 .or. x(2) <= huge(x) .or. x(3) /= 0 .or. inf /= 2) error stop 1
if (any(flags .neqv. [.true., .false., .false.]) .or. t /= 3) error stop 2

text(:3) = [character(30) :: '&g a(2,', '1)', '= 4 /']
read (text, g)
if (any([a] /= [0, 4, 0, 0])) error stop 3
read (text(1), g, iostat=status)
if (.not. is_iostat_end(status)) error stop 4

text(1) = '&g p%v(2) = 5, 6 /'
read (text(1), g)
if (any([p(1)%v, p(2)%v] /= [0, 5, 0, 6])) error stop 5
text(1) = '&g p%v = 5, 6 /'
read (text(1), g, iostat=status)
if (status <= 0) error stop 6
print *, 'ok'
end
