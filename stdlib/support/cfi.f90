! The functions of ISO_Fortran_binding.h (F2018 18.5.5). One that fails leaves its descriptor alone.
module ferry_cfi
  use, intrinsic :: iso_c_binding, only: c_int, c_int8_t, c_int16_t, index => c_ptrdiff_t
  implicit none
  private

  integer, parameter :: max_rank = 15
  integer, parameter :: is_pointer = 0, is_allocatable = 1, is_other = 2
  integer, parameter :: type_integer = 1, type_logical = 2, type_real = 3, type_complex = 4, type_character = 5, &
                        type_struct = 6, type_cptr = 7, type_cfunptr = 8, type_other = -1
  integer, parameter :: success = 0, address_null = 2, address_not_null = 3, invalid_elem_len = 4, invalid_rank = 5, &
                        invalid_type = 6, invalid_attribute = 7, invalid_extent = 8, invalid_stride = 9, &
                        invalid_descriptor = 10, no_memory = 11, out_of_bounds = 12

  type, bind(c) :: dimension
    integer(index) :: lower, extent, stride
  end type

  ! Only the first rank dimensions exist, so a descriptor is never copied or defined as a whole.
  type, bind(c) :: descriptor
    integer(index) :: address, elem_len
    integer(c_int) :: version
    integer(c_int8_t) :: rank, attribute
    integer(c_int16_t) :: type
    type(dimension) :: dim(max_rank)
  end type

  interface
    integer(index) function malloc(bytes) bind(c)
      import
      integer(index), value :: bytes
    end function
    subroutine free(address) bind(c)
      import
      integer(index), value :: address
    end subroutine
  end interface

contains

  integer(index) function cfi_address(dv, subscripts) result(address) bind(c, name='CFI_address')
    type(descriptor), intent(in) :: dv
    integer(index), intent(in) :: subscripts(*)
    address = dv%address + sum((subscripts(:dv%rank) - dv%dim(:dv%rank)%lower)*dv%dim(:dv%rank)%stride)
  end function

  integer(c_int) function cfi_allocate(dv, lower, upper, elem_len) result(status) bind(c, name='CFI_allocate')
    type(descriptor), optional, intent(inout) :: dv
    integer(index), optional, intent(in) :: lower(*), upper(*)
    integer(index), value :: elem_len
    integer(index) :: extents(max_rank)
    integer :: rank

    status = cell_status(dv)
    if (status /= success) return
    rank = dv%rank
    if (.not. is_character(dv%type)) elem_len = dv%elem_len
    if (rank > 0 .and. .not. (present(lower) .and. present(upper))) status = invalid_extent
    if (dv%address /= 0 .and. dv%attribute == is_allocatable) status = address_not_null
    if (status /= success) return
    if (rank > 0) extents(:rank) = max(upper(:rank) - lower(:rank) + 1, 0_index)
    status = no_memory
    if (elem_len*product(real(extents(:rank), 8)) > huge(elem_len)/2.0d0) return
    associate (address => malloc(max(elem_len*product(extents(:rank)), 1_index)))
      if (address == 0) return
      call describe(dv, address, elem_len, extents(:rank))
    end associate
    if (rank > 0) dv%dim(:rank)%lower = lower(:rank)
    status = success
  end function

  integer(c_int) function cfi_deallocate(dv) result(status) bind(c, name='CFI_deallocate')
    type(descriptor), optional, intent(inout) :: dv
    status = cell_status(dv)
    if (status /= success) return
    if (dv%address == 0) status = address_null
    call free(dv%address)
    dv%address = 0
  end function

  integer(c_int) function cfi_establish(dv, address, attribute, type, elem_len, rank, extents) result(status) &
    bind(c, name='CFI_establish')
    type(descriptor), optional, intent(inout) :: dv
    integer(index), value :: address, elem_len
    integer(c_int8_t), value :: attribute, rank
    integer(c_int16_t), value :: type
    integer(index), optional, intent(in) :: extents(*)
    integer(index) :: given(max_rank)

    status = success
    elem_len = element_bytes(type, elem_len)
    if (elem_len < 0) status = invalid_type
    if (elem_len == 0 .and. .not. is_character(type)) status = invalid_elem_len
    if (attribute < is_pointer .or. attribute > is_other) status = invalid_attribute
    if (attribute == is_allocatable .and. address /= 0) status = address_not_null
    if (address /= 0 .and. rank > 0 .and. .not. present(extents)) status = invalid_extent
    if (rank < 0 .or. rank > max_rank) status = invalid_rank
    if (.not. present(dv)) status = invalid_descriptor
    if (status /= success) return
    given = 0
    if (address /= 0 .and. rank > 0) given(:rank) = extents(:rank)
    if (any(given < 0)) status = invalid_extent
    if (status /= success) return
    dv%version = 1
    dv%rank = rank
    dv%attribute = attribute
    dv%type = type
    call describe(dv, address, elem_len, given(:rank))
  end function

  integer(c_int) function cfi_is_contiguous(dv) result(contiguous) bind(c, name='CFI_is_contiguous')
    type(descriptor), intent(in) :: dv
    integer(index) :: stride
    integer :: d
    contiguous = 1
    if (any(dv%dim(:dv%rank)%extent == 0)) return
    stride = dv%elem_len
    do d = 1, dv%rank
      if (dv%dim(d)%extent /= 1 .and. dv%dim(d)%stride /= stride) contiguous = 0
      stride = stride*dv%dim(d)%extent
    end do
  end function

  integer(c_int) function cfi_section(section, source, lower, upper, strides) result(status) bind(c, name='CFI_section')
    type(descriptor), optional, target, intent(inout) :: section
    type(descriptor), optional, target, intent(in) :: source
    integer(index), optional, intent(in) :: lower(*), upper(*), strides(*)
    integer(index) :: first(max_rank), last, step, extent
    type(dimension) :: kept(max_rank)
    integer :: d, rank

    status = view_status(section, source)
    if (status /= success) return
    rank = 0
    do d = 1, source%rank
      associate (whole => source%dim(d))
        first(d) = given_or(lower, d, whole%lower)
        last = given_or(upper, d, whole%lower + whole%extent - 1)
        step = given_or(strides, d, 1_index)
        if (step == 0) then
          extent = 1
          if (first(d) /= last) status = invalid_stride
        else
          extent = max((last - first(d) + step)/step, 0_index)
          rank = rank + 1
          kept(rank) = dimension(0, extent, step*whole%stride)
        end if
        if (extent > 0 .and. .not. (holds(whole, first(d)) .and. holds(whole, first(d) + (extent - 1)*step))) status = out_of_bounds
        if (whole%extent < 0 .and. .not. present(upper)) status = invalid_extent
      end associate
    end do
    if (source%rank == 0 .or. section%rank /= rank) status = invalid_rank
    if (section%elem_len /= source%elem_len) status = invalid_elem_len
    if (section%type /= source%type) status = invalid_type
    if (status /= success) return
    section%address = cfi_address(source, first)
    section%dim(:rank) = kept(:rank)
  end function

  integer(c_int) function cfi_select_part(part, source, displacement, elem_len) result(status) bind(c, name='CFI_select_part')
    type(descriptor), optional, target, intent(inout) :: part
    type(descriptor), optional, target, intent(in) :: source
    integer(index), value :: displacement, elem_len

    status = view_status(part, source)
    if (status /= success) return
    if (.not. is_character(part%type)) elem_len = part%elem_len
    if (displacement < 0 .or. displacement + elem_len > source%elem_len) status = out_of_bounds
    if (source%rank == 0 .or. part%rank /= source%rank) status = invalid_rank
    if (status /= success) return
    part%address = source%address + displacement
    part%elem_len = elem_len
    part%dim(:part%rank) = source%dim(:part%rank)
    if (part%attribute == is_other) part%dim(:part%rank)%lower = 0
  end function

  integer(c_int) function cfi_setpointer(pointer, source, lower) result(status) bind(c, name='CFI_setpointer')
    type(descriptor), optional, target, intent(inout) :: pointer
    type(descriptor), optional, target, intent(in) :: source
    integer(index), optional, intent(in) :: lower(*)

    status = cell_status(pointer)
    if (status /= success) return
    if (pointer%attribute /= is_pointer) status = invalid_attribute
    if (present(source)) then
      if (source%address == 0 .and. source%attribute /= is_pointer) status = address_null
      if (pointer%rank /= source%rank) status = invalid_rank
      if (pointer%elem_len /= source%elem_len) status = invalid_elem_len
      if (pointer%type /= source%type) status = invalid_type
    end if
    if (status /= success) return
    if (.not. present(source)) then
      pointer%address = 0
      return
    end if
    pointer%address = source%address
    pointer%dim(:source%rank) = source%dim(:source%rank)
    if (present(lower)) pointer%dim(:source%rank)%lower = lower(:source%rank)
  end function

  ! Makes dv describe a contiguous array whose lower bounds are 0.
  subroutine describe(dv, address, elem_len, extents)
    type(descriptor), intent(inout) :: dv
    integer(index), intent(in) :: address, elem_len, extents(:)
    integer :: d
    dv%address = address
    dv%elem_len = elem_len
    do d = 1, size(extents)
      dv%dim(d) = dimension(0, extents(d), elem_len*product(extents(:d - 1)))
    end do
  end subroutine

  ! Whether dv is that of a pointer or an allocatable.
  integer function cell_status(dv) result(status)
    type(descriptor), optional, intent(in) :: dv
    status = invalid_descriptor
    if (present(dv)) status = merge(invalid_attribute, success, dv%attribute == is_other)
  end function

  ! Whether view may be made to describe part of source.
  integer function view_status(view, source) result(status)
    type(descriptor), optional, intent(in) :: view, source
    status = invalid_descriptor
    if (.not. (present(view) .and. present(source))) return
    status = success
    if (view%attribute == is_allocatable) status = invalid_attribute
    if (source%address == 0) status = address_null
  end function

  ! The size that a type's code implies, or else the given one. It is -1 for a code that is unknown.
  integer(index) function element_bytes(type, given) result(bytes)
    integer(c_int16_t), intent(in) :: type
    integer(index), intent(in) :: given
    bytes = merge(16, type/256, type/256 == 10)
    select case (mod(int(type), 256))
    case (type_integer, type_logical, type_real)
    case (type_complex)
      bytes = 2*bytes
    case (type_cptr, type_cfunptr)
      bytes = storage_size(bytes)/8
    case (type_character, type_struct, type_other)
      bytes = given
    case default
      bytes = -1
    end select
  end function

  logical function is_character(type)
    integer(c_int16_t), intent(in) :: type
    is_character = mod(int(type), 256) == type_character
  end function

  logical function holds(dim, subscript)
    type(dimension), intent(in) :: dim
    integer(index), intent(in) :: subscript
    holds = subscript >= dim%lower .and. (dim%extent < 0 .or. subscript < dim%lower + dim%extent)
  end function

  integer(index) function given_or(list, d, default)
    integer(index), optional, intent(in) :: list(*)
    integer, intent(in) :: d
    integer(index), intent(in) :: default
    given_or = default
    if (present(list)) given_or = list(d)
  end function
end module
