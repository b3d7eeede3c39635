! A pointee follows its pointer, which is an integer that counts bytes.
program cray_pointers
  real(8) :: pool(12), table(3, *), cell
  pointer (p, table), (q, cell)
!DIR$ a directive of another compiler
  pool = [(i, i=1, 12)]
  p = loc(pool)
  if (table(2, 3) /= 8) stop 1
  p = p + 3*sizeof(cell)
  table(:, 1) = 0
  q = loc(table(1, 2))
  cell = -cell
  if (any(pool(3:8) /= [3, 0, 0, 0, -7, 8])) stop 2
  print '(a)', 'ok'
end program
