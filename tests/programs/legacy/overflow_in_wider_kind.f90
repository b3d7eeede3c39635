! flags: -fno-range-check
! A default integer that overflows wraps, unless it is given to a type that can hold it.
integer(8), parameter :: big = 10000000000, product = -1024*1024*1024*8, power = 2**40
integer :: small = 4294967295
real(8) :: x
x = 10000000000
if (big /= 10000000000_8 .or. product /= -2_8**33 .or. power /= 2_8**40) error stop 1
if (small /= -1 .or. x /= 1d10 .or. int(5000000000, 8) /= 5000000000_8) error stop 2
print *, 'ok'
end
