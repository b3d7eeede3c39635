! The layout of an array section: as an MPI datatype, or as a copy whose elements are adjacent.
module ferry_mpi_sections
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_null_ptr
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64
  implicit none
  private
  public :: descriptor, section, is_adjacent, section_of, bytes_of, fits, datatype_of, gather, scatter_changes

  integer, parameter :: max_rank = 15

  type, bind(c) :: dimension_info
    integer(int64) :: lower, extent, stride
  end type

  ! What a dummy of assumed rank receives. It ends after the dimensions that the array has.
  type, bind(c) :: descriptor
    integer(int64) :: base, element_bytes
    integer(int32) :: version
    integer(int8) :: rank, attribute
    integer(int16) :: type_code
    type(dimension_info) :: dim(max_rank)
  end type

  ! Runs of adjacent bytes, repeated along each of the dimensions. Strides count bytes.
  type :: section
    integer(int64) :: base, run
    integer :: rank
    integer(int64) :: extent(max_rank), stride(max_rank)
  end type

  interface
    logical(c_bool) function gpu_holds(address) bind(c, name='ferry_gpu_holds')
      import
      integer(int64), value :: address
    end function
    subroutine gpu_copy(to, from, bytes) bind(c, name='ferry_gpu_copy')
      import
      integer(int64), value :: to, from, bytes
    end subroutine
  end interface

contains

  ! An array with no storage, no elements or an unknown size counts as adjacent.
  pure logical function is_adjacent(array)
    type(descriptor), intent(in) :: array
    integer(int64) :: bytes
    integer :: d
    is_adjacent = .true.
    if (array%base == 0 .or. array%element_bytes == 0) return
    if (any(array%dim(:array%rank)%extent <= 0)) return
    bytes = array%element_bytes
    do d = 1, array%rank
      if (array%dim(d)%extent > 1 .and. array%dim(d)%stride /= bytes) is_adjacent = .false.
      bytes = bytes*array%dim(d)%extent
    end do
  end function

  pure type(section) function section_of(array) result(s)
    type(descriptor), intent(in) :: array
    integer :: d
    s%base = array%base
    s%run = array%element_bytes
    s%rank = 0
    do d = 1, array%rank
      if (array%dim(d)%extent == 1) cycle
      if (s%rank == 0 .and. array%dim(d)%stride == s%run) then
        s%run = s%run*array%dim(d)%extent
      else
        s%rank = s%rank + 1
        s%extent(s%rank) = array%dim(d)%extent
        s%stride(s%rank) = array%dim(d)%stride
      end if
    end do
  end function

  pure integer(int64) function bytes_of(s)
    type(section), intent(in) :: s
    bytes_of = s%run*product(s%extent(:s%rank))
  end function

  ! Says whether each item of the datatype lies within one run, and how far apart the items are.
  logical function fits(s, datatype, spacing)
    type(section), intent(in) :: s
    integer, intent(in) :: datatype
    integer(int64), intent(out) :: spacing
    integer(int64) :: lower, first, span
    integer :: code
    call mpi_type_get_extent(datatype, lower, spacing, code)
    call mpi_type_get_true_extent(datatype, first, span, code)
    fits = spacing > 0 .and. first >= 0 .and. first + span <= spacing
    if (fits) fits = mod(s%run, spacing) == 0 .and. s%run/spacing <= huge(code)
  end function

  ! Returns a committed type for the first count items of a section that they fit. It is some whole
  ! slices along the last dimension, then some along the one before, and so on to the start of a run.
  integer function datatype_of(s, count, datatype, spacing) result(made)
    type(section), intent(in) :: s
    integer, intent(in) :: count, datatype
    integer(int64), intent(in) :: spacing
    integer(int64) :: items(0:max_rank), offsets(max_rank + 1), offset, left
    integer :: slice(0:max_rank), pieces(max_rank + 1), ones(max_rank + 1), top, n, d, code
    items(0) = s%run/spacing
    call mpi_type_contiguous(int(items(0)), datatype, slice(0), code)
    top = 0
    do while (top < s%rank - 1)
      if (items(top)*s%extent(top + 1) > count) exit
      top = top + 1
      items(top) = items(top - 1)*s%extent(top)
      call mpi_type_create_hvector(int(s%extent(top)), 1, s%stride(top), slice(top - 1), slice(top), code)
    end do
    n = 0
    offset = 0
    left = count
    do d = top, 0, -1
      if (left >= items(d)) then
        n = n + 1
        offsets(n) = offset
        call mpi_type_create_hvector(int(left/items(d)), 1, s%stride(d + 1), slice(d), pieces(n), code)
        offset = offset + left/items(d)*s%stride(d + 1)
        left = mod(left, items(d))
      end if
      call mpi_type_free(slice(d), code)
    end do
    if (left > 0) then
      n = n + 1
      offsets(n) = offset
      call mpi_type_contiguous(int(left), datatype, pieces(n), code)
    end if
    made = pieces(1)
    if (n > 1) then
      ones = 1
      call mpi_type_create_struct(n, ones, offsets, pieces, made, code)
      do d = 1, n
        call mpi_type_free(pieces(d), code)
      end do
    end if
    call mpi_type_commit(made, code)
  end function

  subroutine gather(s, copy)
    type(section), intent(in) :: s
    integer(int8), intent(out), contiguous, target :: copy(0:)
    integer(int8), pointer, contiguous :: run(:)
    integer(int64) :: position(max_rank), address, i
    logical :: on_gpu
    position = 0
    address = s%base
    on_gpu = gpu_holds(address)
    do i = 0, size(copy, kind=int64) - 1, s%run
      if (on_gpu) then
        call gpu_copy(loc(copy(i)), address, s%run)
      else
        call c_f_pointer(transfer(address, c_null_ptr), run, [s%run])
        copy(i:i + s%run - 1) = run
      end if
      call advance(s, position, address)
    end do
  end subroutine

  ! Stores only what a transfer changed, since the program may have used the rest of the section meanwhile.
  subroutine scatter_changes(s, copy, original)
    type(section), intent(in) :: s
    integer(int8), intent(in), contiguous :: copy(0:), original(0:)
    integer(int8), pointer, contiguous :: run(:)
    integer(int64) :: position(max_rank), address, i
    logical :: on_gpu
    position = 0
    address = s%base
    on_gpu = gpu_holds(address)
    do i = 0, size(copy, kind=int64) - 1, s%run
      if (on_gpu) then
        call change_on_gpu(address, copy(i:i + s%run - 1), original(i:i + s%run - 1))
      else
        call c_f_pointer(transfer(address, c_null_ptr), run, [s%run])
        where (copy(i:i + s%run - 1) /= original(i:i + s%run - 1)) run = copy(i:i + s%run - 1)
      end if
      call advance(s, position, address)
    end do
  end subroutine

  subroutine change_on_gpu(address, copy, original)
    integer(int64), intent(in) :: address
    integer(int8), intent(in), contiguous :: copy(:), original(:)
    integer(int8), allocatable, target :: run(:)
    if (all(copy == original)) return
    allocate(run, mold=copy)
    call gpu_copy(loc(run), address, size(run, kind=int64))
    where (copy /= original) run = copy
    call gpu_copy(address, loc(run), size(run, kind=int64))
  end subroutine

  ! Moves to the next run in array element order.
  pure subroutine advance(s, position, address)
    type(section), intent(in) :: s
    integer(int64), intent(inout) :: position(max_rank), address
    integer :: d
    do d = 1, s%rank
      position(d) = position(d) + 1
      address = address + s%stride(d)
      if (position(d) < s%extent(d)) return
      address = address - s%extent(d)*s%stride(d)
      position(d) = 0
    end do
  end subroutine
end module
