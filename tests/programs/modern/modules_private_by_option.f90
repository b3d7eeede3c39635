! flags: -fmodule-private -fstack-reuse=none -fno-crossjumping
module closed
  integer :: hidden = 1
  integer, public :: shown = 2
end module
module opened
  public
  integer :: visible = 3
end module
use closed
use opened
real :: hidden = 0.5
if (hidden + shown + visible /= 5.5) stop 1
print '(a)', 'ok'
end
