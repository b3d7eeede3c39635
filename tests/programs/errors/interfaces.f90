! Calls that would go wrong when the program ran.
! expect: compile-error
program interfaces
  implicit none
  real :: x(3)
  real, pointer :: p
  character(4) :: word
  procedure(), pointer :: anything
  call maybe(x(1)) ! error: leaves out its optional argument 'y'
  call each(x) ! error: it is elemental, and this call gives it an array
  call elsewhere(null(p)) ! error: needs an explicit interface
  anything => shaped ! error: the pointer needs an explicit interface
  word(3:5) = 'abc' ! warning: \(3:5\) is outside
contains
  subroutine shaped(a)
    real :: a(:)
    call sized(a(2)) ! warning: an element of 'a', which may not be contiguous
  end subroutine
  subroutine sized(a)
    real :: a(2)
  end subroutine
  subroutine untyped(a)
    type(*) :: a
    call typed(a) ! error: needs to know the type of 'a'
  end subroutine
  subroutine typed(a)
    class(*) :: a
  end subroutine
end program

subroutine maybe(x, y)
  real, optional :: y
end subroutine

elemental subroutine each(x)
  real, intent(out) :: x
end subroutine

subroutine for_c(n) bind(c)
  integer, optional, value :: n ! error: both OPTIONAL and VALUE
end subroutine
