! Submodules at two depths define a module's procedures and share what is private to it.
module counters
  implicit none
  private
  type, public :: counter
    integer, private :: n = 0
  contains
    procedure :: add
    generic :: operator(+) => add
  end type
  integer :: uses = 0
  public :: total
  interface
    module function add(c, k) result(d)
      class(counter), intent(in) :: c
      integer, intent(in) :: k
      type(counter) :: d
    end function
    integer module function total(c)
      type(counter), intent(in) :: c
    end function
  end interface
end module

submodule(counters) adding
  integer, parameter :: weight = 100
contains
  module procedure add
    uses = uses + 1
    d%n = c%n + k
  end procedure
end submodule

submodule(counters:adding) reading
contains
  integer module function total(c)
    type(counter), intent(in) :: c
    total = c%n + weight*uses
  end function
end submodule

program submodules
  use counters
  type(counter) :: c
  c = c + 3 + 4
  if (total(c) /= 207) stop 1
  print '(a)', 'ok'
end program
