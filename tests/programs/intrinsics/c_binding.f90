! expect: pass
module callbacks
  use, intrinsic :: iso_c_binding
  implicit none
contains
  integer(c_int) function twice(n) bind(c)
    integer(c_int), value :: n
    twice = 2 * n
  end function

  type(c_ptr) function same(address)
    type(c_ptr), intent(in) :: address
    same = address
  end function
end module

program c_binding
  use callbacks
  use, intrinsic :: iso_fortran_env
  implicit none
  integer(c_int), target :: a(6) = [1, 2, 3, 4, 5, 6]
  character(4, c_char), target :: text = 'abcd'
  integer(c_int), pointer :: scalar, grid(:, :)
  character(2), pointer :: halves(:)
  procedure(twice), pointer :: f
  type(c_ptr) :: address = c_null_ptr
  integer :: extents(2) = [3, 2]

  if (c_associated(address) .or. c_associated(c_null_funptr) .or. c_associated(address, c_null_ptr)) error stop 1
  address = c_loc(a)
  if (.not. c_associated(address, c_loc(a(1))) .or. c_associated(address, c_loc(a(2)))) error stop 2
  if (.not. c_associated(same(address)) .or. transfer(address, 0_c_intptr_t) /= loc(a)) error stop 3
  call c_f_pointer(c_loc(a(3)), scalar)
  call c_f_pointer(same(address), grid, extents)
  if (scalar /= 3 .or. grid(1, 2) /= 4 .or. any(shape(grid) /= extents)) error stop 4
  call c_f_pointer(address, grid, [2_8, 2_8], lower=[0, 5])
  if (grid(1, 6) /= 4) error stop 5
  call c_f_pointer(c_loc(text), halves, [2])
  if (halves(2) /= 'cd') error stop 6
  call c_f_procpointer(c_funloc(twice), f)
  if (f(21) /= 42) error stop 7
  if (c_sizeof(a) /= 24 .or. c_sizeof(address) /= 8 .or. iachar(c_new_line) /= 10) error stop 8
  if (len(compiler_version()) == 0 .or. kind(1.0_real64) /= c_double .or. storage_size(1_int16) /= 16) error stop 9
  print '(a)', 'ok'
end program
