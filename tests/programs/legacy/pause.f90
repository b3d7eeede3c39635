! With nothing to read, PAUSE ends the program normally.
! stderr: PAUSE check the tape\nTo resume execution
print '(a)', 'ok'
pause 'check the tape'
error stop
end
