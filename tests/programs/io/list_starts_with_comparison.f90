! Such a statement starts like an assignment to an element or a coarray.
character(4) :: text
integer :: n = 2
write (text, '(4l1)') (n + 1) == 3, n == 3
if (text /= 'TF') stop 1
if (n > 0) write (text, '(4l1)') [1, n, 2] == 2
if (text /= 'FTT') stop 2
print '(a)', 'ok'
end
