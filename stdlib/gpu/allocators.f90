! OpenMP's allocators on a GPU. They all use the heap, and the handle of one that a kernel makes is its alignment.
module ferry_gpu_allocators
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_null_ptr
  implicit none
  private

  integer(8), parameter :: heap_alignment = 16
  integer, parameter :: alignment_key = 2

  type, bind(c) :: trait
    integer(4) :: key
    integer(8) :: value
  end type

  interface
    integer(8) function malloc(bytes) bind(c)
      integer(8), value :: bytes
    end function
    subroutine free(address) bind(c)
      integer(8), value :: address
    end subroutine
    subroutine ferry_fail(site, format, a, b, c) bind(c)
      integer(8), value :: site, a, b, c
      character, intent(in) :: format(*)
    end subroutine
  end interface

contains

  integer(8) function ferry_omp_init_allocator(space, count, traits) result(handle) bind(c)
    integer(8), value :: space
    integer, value :: count
    type(trait), intent(in) :: traits(count)
    handle = max(heap_alignment, maxval(traits%value, traits%key == alignment_key))
  end function

  subroutine omp_destroy_allocator(allocator) bind(c)
    integer(8), value :: allocator
  end subroutine

  integer(8) function alignment_of(least, allocator) result(alignment)
    integer(8), value :: least, allocator
    alignment = max(least, heap_alignment)
    if (popcnt(allocator) == 1) alignment = max(alignment, allocator)
  end function

  function bytes_at(address, count) result(bytes)
    integer(8), value :: address, count
    integer(1), pointer, contiguous :: bytes(:)
    call c_f_pointer(transfer(address, c_null_ptr), bytes, [count])
  end function

  ! The word before the memory holds what malloc returned.
  function origin_of(address) result(origin)
    integer(8), value :: address
    integer(8), pointer :: origin
    call c_f_pointer(transfer(address - 8, c_null_ptr), origin)
  end function

  integer(8) function omp_aligned_alloc(least, bytes, allocator) result(address) bind(c)
    integer(8), value :: least, bytes, allocator
    integer(8) :: alignment, origin
    address = 0
    if (bytes == 0) return
    alignment = alignment_of(least, allocator)
    origin = malloc(bytes + alignment)
    if (origin == 0) return
    address = iand(origin + alignment, -alignment)
    origin_of(address) = origin
  end function

  integer(8) function omp_alloc(bytes, allocator) bind(c)
    integer(8), value :: bytes, allocator
    omp_alloc = omp_aligned_alloc(1_8, bytes, allocator)
  end function

  integer(8) function omp_aligned_calloc(least, count, bytes, allocator) result(address) bind(c)
    integer(8), value :: least, count, bytes, allocator
    address = omp_aligned_alloc(least, count*bytes, allocator)
    if (address /= 0) bytes_at(address, count*bytes) = 0
  end function

  integer(8) function omp_calloc(count, bytes, allocator) bind(c)
    integer(8), value :: count, bytes, allocator
    omp_calloc = omp_aligned_calloc(1_8, count, bytes, allocator)
  end function

  subroutine omp_free(address, allocator) bind(c)
    integer(8), value :: address, allocator
    if (address /= 0) call free(origin_of(address))
  end subroutine

  integer(8) function ferry_omp_move_in(site, home, bytes, least, allocator) result(place) bind(c)
    integer(8), value :: site, home, bytes, least, allocator
    place = home
    if (bytes == 0) return
    place = omp_aligned_alloc(least, bytes, allocator)
    if (place == 0) call ferry_fail(site, 'the allocator cannot provide %d bytes'//achar(0), bytes, 0_8, 0_8)
    call move(bytes_at(place, bytes), bytes_at(home, bytes))
  end function

  subroutine ferry_omp_move_out(home, place, bytes, allocator) bind(c)
    integer(8), value :: home, place, bytes, allocator
    if (bytes == 0) return
    call move(bytes_at(home, bytes), bytes_at(place, bytes))
    call omp_free(place, allocator)
  end subroutine

  subroutine move(to, from)
    integer(1), intent(out) :: to(:)
    integer(1), intent(in) :: from(:)
    to = from
  end subroutine

  ! What ALLOCATE makes must stay as malloc returned it, since DEALLOCATE may be anywhere.
  subroutine ferry_omp_align(site, address, bytes, least, allocator) bind(c)
    integer(8), value :: site, bytes, least, allocator
    integer(8), intent(in) :: address
    if (alignment_of(least, allocator) > heap_alignment) &
      call ferry_fail(site, 'ALLOCATE on a GPU aligns to no more than %d bytes'//achar(0), heap_alignment, 0_8, 0_8)
  end subroutine
end module
