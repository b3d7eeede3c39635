! A TRANSFER without SIZE takes that of the array that it is assigned to.
character :: short(2), long(6)
character(4) :: text = 'abcd'
short = transfer(text, short) ! warning: gives 4 elements, and is taken to have SIZE=2
long = transfer(text, long) ! warning: SIZE=6
if (any(short /= ['a', 'b']) .or. any(long(:4) /= ['a', 'b', 'c', 'd'])) stop 1
print '(a)', 'ok'
end
