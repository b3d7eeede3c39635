! expect: compile-error
program expressions
  implicit none
  integer, parameter :: limit = 3
  integer :: i
  real :: x, v(3), w(4), m(3, 3)
  logical :: flag
  character(8) :: word
  complex :: z
  type :: pair
    integer :: a(2)
    real :: b
  end type
  type(pair) :: p, ps(2)

  x = word ! error: cannot assign character\(8\) to 'x'
  x = v ! error: cannot assign an array to 'x'
  v = w ! error: different extents in dimension 1: 3 and 4
  v = m ! error: different ranks, 1 and 2
  v = v + w ! error: the operands have different extents
  x = (word + 1) * 2 + v(1) ! error: the operator \+ is not defined for character\(8\) and integer\(4\)
  flag = flag == .true. ! error: the operator == is not defined for logical
  flag = z < z ! error: the operator < is not defined for complex
  x = m(1) ! error: 'm' has rank 2, but is given 1 subscript
  x = v(flag) ! error: a subscript must be integer
  x(1) = 0 ! error: 'x' is not an array
  word(1) = 'a' ! error: a substring needs a colon
  v = v(1:3:0) ! error: stride
  limit = 4 ! error: named constant
  v = [1, 2.0, 3.0] ! error: this item is real\(4\), but an earlier one is integer\(4\)
  z = (x, 0.0) ! error: use cmplx
  i = x%part ! error: has no component 'part'
  print *, ps%a ! error: only one part of a designator can be an array
  p = pair([1, 2]) ! error: 'b' has no default
  p = pair([1, 2], 1.0, 2) ! error: only 2 components
  p = 1 ! error: cannot assign integer\(4\) to 'p'
  if (i) x = 0 ! error: the condition must be logical
  if (v > 0) x = 0 ! error: the condition must be a scalar
end program
