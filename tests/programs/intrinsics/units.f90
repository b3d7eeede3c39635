! The GNU procedures that treat a unit as a C stream, and those for a file's mode.
program units
  implicit none
  character(3) :: c
  integer :: values(13), status
  open (10, file='units.tmp', status='replace')
  write (10, '(a)') 'abc'
  call fputc(10, 'd')
  if (ftell(10) /= 5) error stop 'ftell'
  call flush(10)
  call stat('units.tmp', values)
  if (values(8) /= 5) error stop 'flush'
  call fseek(10, -4, 2, status)
  if (status /= 0 .or. fgetc(10, c) /= 0) error stop 'fseek'
  if (c /= 'b') error stop 'fgetc'
  read (10, '(a)') c
  if (c /= 'c') error stop 'the rest of the record'
  call fseek(10, -1, 0, status)
  if (status == 0 .or. ftell(11) /= -1 .or. fnum(11) /= -1 .or. fnum(6) /= 1 .or. isatty(10)) error stop 'failures'
  call flush(11)

  call expect_mode('640', int(o'640'))
  call expect_mode('u+x,g=w', int(o'720'))
  call expect_mode('a+r-w', int(o'544'))
  if (chmod('units.tmp', 'u+q') == 0 .or. chmod('no such file', '600') == 0) error stop 'chmod'
  close (10, status='delete')
  print '(a)', 'ok'
contains
  subroutine expect_mode(mode, bits)
    character(*), intent(in) :: mode
    integer, intent(in) :: bits
    call chmod('units.tmp', mode)
    call fstat(10, values)
    if (iand(values(3), int(o'7777')) /= bits) error stop mode
  end subroutine
end program
