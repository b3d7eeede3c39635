! expect: pass
! Specific names as actual arguments and as the targets of pointers.
program specific
  implicit none
  intrinsic :: sin, dsqrt, alog, iabs, mod, cabs, len, dsign
  procedure(real(8)), pointer :: p
  if (abs(apply(sin, 0.5) - sin(0.5)) > 1e-6 .or. apply(alog, 1.0) /= 0) error stop 1
  p => dsqrt
  if (p(16d0) /= 4) error stop 2
  call others(iabs, mod, cabs, len, dsign)
  print '(a)', 'ok'
contains
  real function apply(f, x)
    real, external :: f
    real, intent(in) :: x
    apply = f(x)
  end function

  subroutine others(magnitude, remainder, modulus, length, signed)
    integer, external :: magnitude, remainder, length
    real, external :: modulus
    real(8), external :: signed
    if (magnitude(-3) /= 3 .or. remainder(7, 4) /= 3 .or. modulus((3.0, 4.0)) /= 5) error stop 3
    if (length('four') /= 4 .or. signed(2d0, -1d0) /= -2) error stop 4
  end subroutine
end program
