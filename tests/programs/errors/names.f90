! expect: compile-error
! An unknown name gets one message, at its first use.
module geometry
  implicit none
  private
  public :: area, cell, tolerance
  type :: cell
    real :: volume
    real, private :: cache = 0
  end type
  real, protected :: tolerance = 1e-6
  real :: hidden
contains
  real function area(radius)
    real, intent(in) :: radius
    area = 3.14 * raduis**2 ! error: 'raduis' is not declared; did you mean 'radius'
    hidden = raduis
  end function
end module

module other
  real :: tolerance
end module

subroutine missing_module
  use geometri ! error: cannot find the module 'geometri'; did you mean 'geometry'
  implicit none
  type(cell) :: c
  c%volume = area(unknown)
end subroutine

subroutine missing_name
  use geometry, only: hidden ! error: has no public 'hidden'
  implicit none
  print *, hidden
end subroutine

subroutine ambiguous
  use geometry
  use other
  print *, tolerance ! error: 'tolerance' is ambiguous
end subroutine

subroutine redeclared
  use geometry
  real :: tolerance ! error: comes from a module
end subroutine

program names
  use geometry
  implicit none
  integer, parameter :: wp = kind(1d0)
  type(cel) :: d ! error: the type 'cel' is not declared; did you mean 'cell'
  type(cell) :: c
  interface
    subroutine solve(x)
      real(wp) :: x ! error: 'wp' is not declared
    end subroutine
  end interface
  d%volume = 1
  c%volum = 1 ! error: no component 'volum'; did you mean 'volume'
  c%cache = 1 ! error: private to the module 'geometry'
  tolerance = 0 ! error: PROTECTED
  c%volume = sqtr(2.0) ! error: 'sqtr' is not declared; did you mean 'sqrt'
  c%volume = area ! error: 'area' is a procedure, not a value
  values(1) = 0 ! error: 'values' is not declared
end program
