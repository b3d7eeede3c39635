! Arithmetic stays between the calls that set its rounding mode.
program rounding_mode
  use, intrinsic :: ieee_arithmetic
  implicit none
  real :: three, up, down
  three = 3 + command_argument_count()
  call ieee_set_rounding_mode(ieee_up)
  up = 1/three
  call ieee_set_rounding_mode(ieee_down)
  down = 1/three
  call ieee_set_rounding_mode(ieee_nearest)
  if (up /= nearest(down, 1.0)) error stop 1
  print '(a)', 'ok'
end program
