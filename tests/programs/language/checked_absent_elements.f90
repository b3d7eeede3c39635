! flags: -fcheck=all
! An absent or unallocated array may be given to an elemental procedure for an optional argument.
module sums
  implicit none
contains
  elemental real function plus(x, y)
    real, intent(in) :: x
    real, intent(in), optional :: y
    plus = x
    if (present(y)) plus = x + y
  end function

  subroutine expect(total, b, other)
    real, intent(in) :: total, b(:, :)
    real, intent(in), optional :: other(:, :)
    real, allocatable :: never(:, :)
    if (sum(plus(b, other)) /= total) error stop 1
    if (sum(max(b, 0.0, 2*b - 1, other)) /= 6) error stop 2
    if (sum(plus(b, never)) /= 6) error stop 3
  end subroutine
end module

use sums
implicit none
real :: b(2, 3) = 1
call expect(6.0, b)
call expect(12.0, b, b)
print *, 'ok'
end
