! flags: -fopenacc -foffload-write
! stderr: trouble at +3
! With -foffload-write the host carries out a kernel's WRITE to any unit.
program write_to_units
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  integer :: i, log, seen
  character(4) :: word
  open (newunit=log, status='scratch')
  !$acc parallel loop
  do i = 1, 5
    if (i == 3) write (error_unit, *) 'trouble at', i
    if (i == 4) write (log, '(a, i3)') 'cell', i
  end do
  rewind (log)
  read (log, '(a, i3)') word, seen
  if (word /= 'cell' .or. seen /= 4) error stop 1
  print '(a)', 'ok'
end program
