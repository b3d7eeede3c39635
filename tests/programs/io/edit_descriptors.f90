! Output under each edit descriptor.
program edit_descriptors
  implicit none
  character(20) :: built
  integer :: i

  print '(i4, i4.3, i0, i2, sp, i3, ss, i3.0, "|")', 1, -2, 345, 678, 9, 0
  print '(b8.6, o4, z4, z9.8)', 5, 8, 255, 1.0
  print '(f6.2, f4.2, f3.2, f0.3, f3.1, 2p, f8.1)', 0.5, 0.5, 0.5, 0.25, 100.0, 1.25
  print '(e12.4, d12.4, es12.4, en12.2, e12.4e3, 1p, e12.4)', (1234.5d0, i=1, 6)
  print '(5g12.4, "|")', 0.0, 0.09, 0.5, 9999.0, 1e5
  print '(*(g0, :, ","))', 1, 2.5, 1d-5, .true., 'text'
  print '(ru, f5.1, rd, f5.1, rz, f5.1, rn, f5.1, rc, f5.1)', (0.25, i=1, 5)
  print '(dc, f5.1, dp, f5.1)', (1.5, 2.5)
  print '(l1, l3, a, a2, a6)', .true., .false., 'abc', 'abc', 'abc'
  print '(a, t10, a, tl4, a, tr6, a, 3x)', 'one', 'two', '^', 'end'
  print '("head", 2(i2, "x"), /, (2i3))', (i, i=1, 7)
  print 10, 1, 2
  write (built, '("(", i0, "i2)")') 3
  print built, 4, 5, 6, 7
  write (*, '(a)', advance='no') 'no '
  write (*, '(a)') 'advance'
10 format ('it''s', i2, ' and', i2, :, ' never')
end program
