! UCS-4 strings in UTF-8 files and as internal files.
program wide_characters
  implicit none
  integer, parameter :: ucs4 = selected_char_kind('ISO_10646')
  character(3, ucs4) :: text, back
  character(6, ucs4) :: line
  integer :: unit, size, k

  text = ucs4_'a' // char(233, ucs4) // char(8364, ucs4)
  open (newunit=unit, status='scratch', encoding='utf-8')
  write (unit, '(a, i2)') text, 7
  rewind (unit)
  read (unit, '(a3, i2)') back, k
  inquire (unit, size=size)
  if (back /= text .or. k /= 7 .or. size /= 9) error stop 1
  write (line, '(a, i3)') text, 12
  if (line /= text // ucs4_' 12') error stop 2
  print *, 'ok'
end program
