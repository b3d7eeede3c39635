! Two strings in a format need no comma between them, and stay two strings.
character(8) :: line
write (line, 10)
10 format ('it''s' &
           ' so')
if (line /= "it's so") stop 1
print '(a)', 'ok'
end
