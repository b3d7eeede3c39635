! Sequential, direct and stream files, their positioning, and INQUIRE.
program files
  use, intrinsic :: iso_fortran_env, only: iostat_end, iostat_eor
  implicit none
  character(80) :: message
  character(12) :: access, form
  character(4) :: piece
  integer :: unit, stat, k, size, words(4)
  logical :: exists, opened

  open (newunit=unit, file='missing.txt', status='old', iostat=stat, iomsg=message)
  if (stat == 0 .or. index(message, 'missing.txt') == 0) error stop 1

  open (10, file='lines.txt', status='new')
  write (10, '(a)') 'first', 'second', 'third'
  backspace (10)
  backspace (10)
  write (10, '(a)') 'replaced'
  close (10)
  open (10, file='lines.txt', position='append')
  write (10, '(i0)') 42
  rewind (10)
  read (10, '(a)', advance='no') piece
  read (10, '(a)', advance='no', size=size, iostat=stat) piece
  if (stat /= iostat_eor .or. size /= 1 .or. piece /= 't') error stop 2
  read (10, '(a)', advance='no', eor=10) message
  error stop 3
10 read (10, *) k
  if (k /= 42 .or. message /= 'replaced') error stop 4
  read (10, *, end=20, iostat=stat) k
  error stop 5
20 if (stat /= iostat_end) error stop 6
  inquire (file='lines.txt', number=k, opened=opened, size=size, access=access, form=form)
  if (k /= 10 .or. .not. opened .or. size /= 18 .or. access /= 'SEQUENTIAL' .or. form /= 'FORMATTED') error stop 7
  close (10, status='delete')
  inquire (file='lines.txt', exist=exists)
  if (exists) error stop 8

  open (newunit=unit, status='scratch', access='direct', recl=8)
  write (unit, rec=3) 5, 6
  write (unit, rec=1) 1
  read (unit, rec=3) words(1:2)
  inquire (unit, nextrec=k)
  if (any(words(1:2) /= [5, 6]) .or. k /= 4) error stop 9
  read (unit, rec=9, err=30) k
  error stop 10
30 close (unit)

  open (newunit=unit, file='record.bin', form='unformatted', convert='big_endian')
  write (unit) 1, 2
  close (unit)
  open (newunit=unit, file='record.bin', access='stream')
  read (unit) words
  if (any(words /= [8, 1, 2, 8] * 2**24)) error stop 11
  write (unit, pos=5) 'text'
  inquire (unit, pos=k)
  read (unit, pos=5) piece
  if (k /= 9 .or. piece /= 'text') error stop 12
  close (unit, status='delete')
  print *, 'ok'
end program
