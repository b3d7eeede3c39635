! flags: -march=native
! Remainders, powers and complex functions that are computed in line agree with the C library's.
program arithmetic
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    pure real(c_double) function remainder_of(x, p) bind(c, name='fmod')
      import
      real(c_double), value :: x, p
    end function
  end interface
  real(8), volatile :: x, p, e
  real(8) :: u(4), inf
  real(4) :: x4, p4
  complex(8) :: z
  integer :: i
  integer, volatile :: two = 2, minus_one = -1

  inf = ieee_value(inf, ieee_positive_inf)
  do i = 1, 20000
    call random_number(u)
    p = (u(1) - 0.5d0)*2d0**int(40*u(2) - 20)
    x = p*aint((u(3) - 0.5d0)*2d0**int(60*u(4)))
    if (mod(i, 3) == 0) x = nearest(x, u(1) - u(2))
    if (mod(i, 3) == 1) x = x + p*u(2)
    if (.not. same(mod(x, p), remainder_of(x, p))) error stop 1
    if (.not. same(mod(x, 4d0), remainder_of(x, 4d0))) error stop 2
    x4 = real(x); p4 = real(p)
    if (.not. same(dble(mod(x4, p4)), remainder_of(dble(x4), dble(p4)))) error stop 3

    z = cmplx(u(1) - 0.5d0, u(2)*u(3), 8)*2d0**int(2000*u(4) - 1000)
    if (.not. near(abs(z), real(hypot(real(z%re, 16), real(z%im, 16)), 8))) error stop 4
    z = cmplx(100*(u(1) - 0.5d0), 20*u(2), 8)
    if (abs(exp(z) - exp(cmplx(z, kind=16))) > 2d-15*exp(z%re)) error stop 5
    x = 10*u(1)
    e = 1.5d0; if (.not. near(x**1.5d0, x**e)) error stop 6
    e = -2.5d0; if (.not. near(x**(-2.5d0), x**e)) error stop 7
    e = 3; if (.not. near(x**3d0, x**e)) error stop 8
  end do
  x = 3; p = inf
  if (mod(x, p) /= 3 .or. .not. ieee_is_nan(mod(p, x)) .or. .not. ieee_is_nan(mod(p, 2d0))) error stop 9
  if (abs(cmplx(x, 4, 8)) /= 5 .or. abs(cmplx(p, p - p, 8)) /= inf .or. .not. ieee_is_nan(abs(cmplx(x, p - p, 8)))) error stop 10
  x = 1d-320
  if (abs(cmplx(0, x, 8)) /= x .or. abs(cmplx(x*0 + 3e30, 4e30, 4)) /= hypot(3e30, 4e30)) error stop 11
  x = 710
  z = exp(cmplx(x, 0.8d0, 8))
  if (.not. (ieee_is_finite(z%re) .and. ieee_is_finite(z%im)) .or. exp(cmplx(p, 0, 8)) /= cmplx(inf, 0, 8)) error stop 12
  do i = -3, 30
    if (2**i /= two**i .or. (-1)**i /= minus_one**i .or. 2_8**(i + 32) /= int(two, 8)**(i + 32)) error stop 13
  end do
  print *, 'ok'
contains
  logical function same(a, b)
    real(8), intent(in) :: a, b
    same = transfer(a, 0_8) == transfer(b, 0_8)
  end function
  logical function near(a, b)
    real(8), intent(in) :: a, b
    near = abs(a - b) <= 4*spacing(b)
  end function
end program
