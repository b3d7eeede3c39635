! Adding to a module's group makes a new group, which has the name that the module gave it.
module first
  integer :: a = 1
  namelist /g/ a
contains
  subroutine show(text)
    character(*) text
    write (text, g)
  end subroutine
end module

module second
  use first
  integer :: b = 2
  namelist /g/ b ! warning: adds to a module's namelist group
end module

use second, only: h => g, a, b, show
integer :: c = 3
character(200) :: text = '&g a=4, b=5, c=6 /'
namelist /h/ c ! warning: adds to a module's namelist group
read (text, h)
if (a /= 4 .or. b /= 5 .or. c /= 6) stop 1
call show(text)
if (index(text, 'A') == 0 .or. scan(text, 'BC') /= 0) stop 2
print '(a)', 'ok'
end
