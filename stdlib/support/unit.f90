! The GNU extensions that treat a unit as a C stream. The runtime gives -1 for any failure.
module ferry_units
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer function ferry_unit_descriptor(unit) bind(c)
      integer, value :: unit
    end function
    integer(8) function ferry_unit_tell(unit) bind(c)
      integer, value :: unit
    end function
    integer function ferry_unit_seek(unit, offset, whence) bind(c)
      integer, value :: unit, whence
      integer(8), value :: offset
    end function
    integer function ferry_unit_byte(unit, byte, reading) bind(c)
      import :: c_bool
      integer, value :: unit
      character, intent(inout) :: byte
      logical(c_bool), value :: reading
    end function
    integer function c_isatty(descriptor) bind(c, name='isatty')
      integer, value :: descriptor
    end function
  end interface
end module

integer function ferry_fnum(unit)
  use ferry_units
  implicit none
  integer, value :: unit
  ferry_fnum = ferry_unit_descriptor(unit)
end function

logical function ferry_isatty(unit)
  use ferry_units
  implicit none
  integer, value :: unit
  ferry_isatty = c_isatty(fnum(unit)) == 1
end function

integer function ferry_fstat(unit, values)
  use ferry_posix
  implicit none
  integer, value :: unit
  integer, intent(inout) :: values(13)
  ferry_fstat = describe_file(fnum(unit), '', at_empty_path, values)
end function

integer(8) function ferry_ftell(unit)
  use ferry_units
  implicit none
  integer, value :: unit
  ferry_ftell = ferry_unit_tell(unit)
end function

integer function ferry_fseek(unit, offset, whence)
  use ferry_units
  implicit none
  integer, value :: unit, whence
  integer(8), value :: offset
  ferry_fseek = ferry_unit_seek(unit, offset, whence)
end function

integer function ferry_fgetc(unit, c)
  use ferry_units
  implicit none
  integer, value :: unit
  character(*), intent(out) :: c
  character :: byte
  byte = ' '
  ferry_fgetc = ferry_unit_byte(unit, byte, .true._c_bool)
  c = byte
end function

integer function ferry_fputc(unit, c)
  use ferry_units
  implicit none
  integer, value :: unit
  character(*), intent(in) :: c
  character :: byte
  byte = c
  ferry_fputc = ferry_unit_byte(unit, byte, .false._c_bool)
end function

integer function ferry_fget(c)
  use, intrinsic :: iso_fortran_env
  implicit none
  character(*), intent(out) :: c
  ferry_fget = fgetc(input_unit, c)
end function

integer function ferry_fput(c)
  use, intrinsic :: iso_fortran_env
  implicit none
  character(*), intent(in) :: c
  ferry_fput = fputc(output_unit, c)
end function
