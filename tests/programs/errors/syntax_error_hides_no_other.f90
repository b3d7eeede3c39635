! expect: compile-error
! A syntax error costs only its own procedure its checks, and its users are not blamed.
module half
  implicit none
  interface either
    module procedure mistyped, sound
  end interface
contains
  subroutine mistyped(x)
    integer :: x(  ! error: expected
    x = unknown
  end subroutine
  subroutine sound(y)
    real :: y
    call mistyped([1, 2])
    call either([1, 2])
    y = undeclared  ! error: undeclared
  end subroutine
end module
module lost
  integer, :: n  ! error: expected
end module
subroutine user
  use half
  use lost
  implicit none
  call sound(real(n))
end subroutine
program main
  integer :: k
  k = 'text'  ! error: cannot assign
end program
