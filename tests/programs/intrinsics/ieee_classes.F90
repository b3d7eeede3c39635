! flags: -O3 -march=native
! IEEE_CLASS, IEEE_VALUE and NEAREST at the edges of each class, in every kind.
#ifndef K
program ieee_classes
  use, intrinsic :: ieee_arithmetic
  implicit none
  type(ieee_class_type), parameter :: classes(10) = [ieee_signaling_nan, ieee_quiet_nan, ieee_negative_inf, &
    ieee_negative_normal, ieee_negative_denormal, ieee_negative_zero, ieee_positive_zero, ieee_positive_subnormal, &
    ieee_positive_normal, ieee_positive_inf]
  type(ieee_class_type), allocatable :: kept(:)
#define K 4
#include "ieee_classes.F90"
#define K 8
#include "ieee_classes.F90"
#define K 10
#include "ieee_classes.F90"
#define K 16
#include "ieee_classes.F90"
  kept = ieee_class([0.0, -2.0])
  kept = [kept, ieee_class(1d0)]
  if (any(kept /= classes([7, 4, 9]))) error stop 1
  if (ieee_value(class=same(ieee_class(2.0)), x=0d0) /= 1) error stop 2
  print '(a)', 'ok'
contains
  type(ieee_class_type) function same(class)
    class(ieee_class_type), intent(in) :: class
    same = ieee_class(ieee_value(0.0, class))
  end function
end program
#else
  block
    real(K), volatile :: x(10), one
    real(K) :: z(10), edges(16)
    type(ieee_class_type) :: found(10)
    logical :: flags(5)
    one = 1
    x = ieee_value(one, classes)
    z = x
    call ieee_set_flag(ieee_all, .false.)
    found = ieee_class(z)
    call ieee_get_flag(ieee_all, flags)
    if (any(flags) .or. any(found /= classes)) error stop 100 * K + 1
    if (any(x(3:) /= [-x(10), -one, -tiny(one) / 2, 0 * one, 0 * one, tiny(one) / 2, one, 2 * one * huge(one)])) error stop 100 * K + 2
    if (any(ieee_class(ieee_value(z, ieee_class(-z))) /= [classes(:2), classes(10:3:-1)])) error stop 100 * K + 3
    if (ieee_class(ieee_value(one, ieee_negative_zero)) /= ieee_negative_zero) error stop 100 * K + 4
    if (any(ieee_class([nearest(one * tiny(one), -one), tiny(one), huge(one)]) /= classes([8, 9, 9]))) error stop 100 * K + 5

    edges(:8) = [x(7:), tiny(one), one * tiny(one) * epsilon(one), 3 * one, huge(one)]
    edges(9:) = -edges(:8)
    if (any(nearest(edges, one) /= ieee_next_up(edges))) error stop 100 * K + 6
    if (any(nearest(edges, -2.0) /= ieee_next_down(edges))) error stop 100 * K + 7
    if (any(ieee_class(nearest(edges, one)) /= ieee_class(ieee_next_up(edges)))) error stop 100 * K + 8
    if (.not. ieee_is_nan(nearest(x(2), one))) error stop 100 * K + 9
  end block
#undef K
#endif
