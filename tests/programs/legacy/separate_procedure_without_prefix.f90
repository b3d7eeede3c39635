module counting
  interface
    module subroutine bump(n)
      integer, intent(inout) :: n
    end subroutine
  end interface
end module
submodule(counting) counting_body
  use counting
contains
  subroutine bump(n) ! warning: lacks the MODULE prefix
    integer, intent(inout) :: n
    n = n + step()
  end subroutine
  integer function step()
    step = 2
  end function
end submodule
use counting
n = 1
call bump(n)
if (n /= 3) stop 1
print '(a)', 'ok'
end
