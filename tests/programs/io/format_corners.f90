program format_corners
  implicit none
  character(20) :: line
  character(1, kind=4) :: wide
  integer :: n
  open (10, status='scratch', encoding='utf-8')
  write (10, '(i2,$)') 1, 2, 3
  write (10, '()')
  write (10, '(2a)') char(945, 4), char(946, 4)
  rewind (10)
  read (10, '(a)') line
  if (line /= ' 1 2 3') error stop 'reversion after $ stays in the record'
  read (10, '(1x,a1)') wide
  if (ichar(wide) /= 946) error stop 'X skips characters, not bytes'
  line = '12'
  read (line(:2), '(bz,i4)') n
  if (n /= 1200) error stop 'BZ applies to the padding'
  write (line, '(2l2,i3)') .true._16, .false._16, storage_size(.true._16) / 8
  if (line /= ' T F 16') error stop 'logical(16)'
  print '(a)', 'ok'
end program
