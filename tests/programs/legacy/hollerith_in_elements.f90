! A format may start in the middle of an array of numbers, and an argument is padded to whole numbers.
integer :: formats(2, 0:1)
character(12) :: line
data formats/4H(I1), 4H(I3,, 4H2X,I, 2H2)/
n = 2
write (line, formats(n, 0)) 7, 42
if (line /= '  7  42') error stop 1
call words(5HFERRY)
call text(5HFERRY)
print *, 'ok'
end
subroutine words(w)
  integer :: w(2)
  if (transfer(w, '12345678') /= 'FERRY') error stop 2
end
subroutine text(s)
  character(*) :: s
  if (len(s) /= 5) error stop 3
end
