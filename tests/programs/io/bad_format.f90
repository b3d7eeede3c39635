! expect: compile-error
program bad_format
  print '(f5)', 1.0 ! error: number of digits after F5
  print '(i3', 1 ! error: closing
end program
