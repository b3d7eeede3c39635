! flags: -std=f2008 -fall-intrinsics -fcray-pointer
! These options bring back what -std takes away.
implicit none
intrinsic :: lnblnk
real :: storage(2), view(2)
pointer (address, view)
address = loc(storage)
view = 3
if (any(storage /= 3) .or. isnan(storage(1)) .or. lnblnk('ab ') /= 2) stop 1
print '(a)', 'ok'
end
