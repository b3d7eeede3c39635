! flags: -ffast-math -march=native
! A remainder is less than its divisor, although 49 times the reciprocal of 49 is less than 1.
program fast_remainder
  implicit none
  real(8), volatile :: unknown = 49
  real(8) :: x(64), p
  integer :: i

  p = unknown
  x = [(i*p, i = 1, size(x))]
  if (any(mod(x, p) /= 0) .or. any(modulo(-x, 49d0) /= 0) .or. any(mod(x + 48, p) /= 48)) error stop 1
  print '(a)', 'ok'
end program
