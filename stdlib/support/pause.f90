! The PAUSE statement, with gfortran's dialogue.
subroutine ferry_pause(has_number, number, text, length) bind(c)
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t
  use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
  implicit none
  integer(c_int), value :: has_number
  integer(c_int64_t), value :: number, length
  character(kind=c_char), intent(in) :: text(length)
  character(3) :: answer
  integer :: status

  flush (output_unit)
  if (has_number /= 0) then
    write (error_unit, '(a,i0)') 'PAUSE ', number
  else
    write (error_unit, '(*(a))') 'PAUSE ', text
  end if
  write (error_unit, '(a)') 'To resume execution, type go.  Other input will terminate the job.'
  read (*, '(a)', iostat=status) answer
  if (status /= 0 .or. answer /= 'go') stop
  write (error_unit, '(a)') 'RESUMED'
end subroutine
