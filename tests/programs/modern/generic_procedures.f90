! A specific procedure of a generic may be a procedure pointer or a dummy, and an internal procedure may be passed for it.
module hooks
  implicit none
  abstract interface
    integer function on_integer(n)
      integer, intent(in) :: n
    end function
  end interface
  procedure(on_integer), pointer :: hook => null()
  interface transform
    procedure hook, halve
  end interface
contains
  real function halve(x)
    real, intent(in) :: x
    halve = x/2
  end function
  integer function twice(f, n)
    procedure(on_integer) :: f
    integer, intent(in) :: n
    interface operator(.after.)
      procedure f
    end interface
    twice = .after. (.after. n)
  end function
end module

program generic_procedures
  use hooks
  implicit none
  integer :: step
  step = 10
  hook => advance
  if (transform(1) /= 11 .or. transform(1.0) /= 0.5) stop 1
  step = 3
  if (twice(advance, 1) /= 7) stop 2
  print '(a)', 'ok'
contains
  integer function advance(n)
    integer, intent(in) :: n
    advance = n + step
  end function
end program
