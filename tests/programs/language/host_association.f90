! Internal procedures see the instance of their host that named them, even when passed as arguments.
module callers
  implicit none
  abstract interface
    integer function thunk()
    end function
  end interface
contains
  recursive integer function nest(depth, outer) result(total)
    integer, intent(in) :: depth
    procedure(thunk), optional :: outer
    integer :: digits(depth)
    character(depth) :: word
    digits = depth
    word = 'x'
    if (depth == 3) then
      total = outer()
    else
      total = nest(depth + 1, mine)
    end if
  contains
    integer function mine()
      mine = sibling() + len(word)
      if (present(outer)) mine = mine + 100*outer()
    end function
    integer function sibling()
      sibling = 10*sum(digits)
    end function
  end function
end module
program host_association
  use callers
  implicit none
  if (nest(1) /= 1142) error stop 1
  print '(a)', 'ok'
end program
