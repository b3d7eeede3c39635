! A local name does not hide its host's type of that name.
module types
  type solver
    integer :: steps = 3
  end type
end module
module solvers
  use types
contains
  integer function twice(given)
    class(solver), intent(in) :: given
    type(solver) :: solver
    twice = given%steps + solver%steps
  end function
  subroutine check
    type(solver) :: solver
    solver%steps = 4
    if (twice(solver) /= 7) stop 1
  end subroutine
end module
use solvers
call check
print '(a)', 'ok'
end
