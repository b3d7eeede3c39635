! A BIND(C) procedure for defined I/O takes its strings by descriptor.
module points
  use iso_c_binding
  type, bind(c) :: point
    integer(c_int) :: x
  end type
  interface write(formatted)
    module procedure show
  end interface
contains
  subroutine show(p, unit, iotype, widths, iostat, iomsg) bind(c)
    type(point), intent(in) :: p
    integer(c_int), intent(in) :: unit, widths(:)
    character(*), intent(in) :: iotype
    integer(c_int), intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(a, *(1x, i0))', iostat=iostat) iotype, widths, p%x
    if (p%x < 0) then
      iostat = len(iomsg)
      iomsg = 'negative'
    end if
  end subroutine
end module
use points
character(20) :: line
character(11) :: message
write (line, '(dt"xy"(4, 5))') point(6)
if (line /= 'DTxy 4 5 6') error stop 1
write (line, *, iostat=n, iomsg=message) point(-1)
if (n /= 11 .or. message /= 'negative') error stop 2
print *, 'ok'
end
