! The names keep their declared or implicit types.
double precision d
parameter n = 3, x = 7, i = 2.5
parameter d = n + 1
real a(n)
parameter = 5
if (size(a) /= 3 .or. x/2 /= 3.5 .or. i /= 2 .or. kind(d) /= 8 .or. d /= 4 .or. parameter /= 5) stop 1
print '(a)', 'ok'
end
