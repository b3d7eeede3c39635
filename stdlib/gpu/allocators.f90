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

  ! What lies before the memory: its size, and what malloc returned.
  type header
    integer(8) :: bytes, origin
  end type

  interface
    integer(8) function omp_get_default_allocator() bind(c)
    end function
    integer(8) function malloc(bytes) bind(c)
      integer(8), value :: bytes
    end function
    subroutine free(address) bind(c)
      integer(8), value :: address
    end subroutine
    include 'fail.inc'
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
    if (allocator == 0) allocator = omp_get_default_allocator()
    if (popcnt(allocator) == 1) alignment = max(alignment, allocator)
  end function

  function bytes_at(address, count) result(bytes)
    integer(8), value :: address, count
    integer(1), pointer, contiguous :: bytes(:)
    call c_f_pointer(transfer(address, c_null_ptr), bytes, [count])
  end function

  function header_of(address) result(h)
    integer(8), value :: address
    type(header), pointer :: h
    call c_f_pointer(transfer(address - heap_alignment, c_null_ptr), h)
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
    header_of(address) = header(bytes, origin)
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
    type(header) :: h
    if (address == 0) return
    h = header_of(address)
    call free(h%origin)
  end subroutine

  integer(8) function omp_realloc(former, bytes, allocator, former_allocator) result(address) bind(c)
    integer(8), value :: former, bytes, allocator, former_allocator
    type(header) :: h
    address = omp_alloc(bytes, merge(former_allocator, allocator, allocator == 0))
    if (former == 0 .or. address == 0 .and. bytes > 0) return
    h = header_of(former)
    call move(bytes_at(address, min(bytes, h%bytes)), bytes_at(former, min(bytes, h%bytes)))
    call omp_free(former, former_allocator)
  end function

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

  ! In a program that calls this, the link has ALLOCATE and DEALLOCATE use omp_alloc and omp_free.
  subroutine ferry_omp_align(site, address, bytes, least, allocator) bind(c)
    integer(8), value :: site, bytes, least, allocator
    integer(8), intent(inout) :: address
    integer(8) :: place
    if (bytes == 0 .or. mod(address, alignment_of(least, allocator)) == 0) return
    place = ferry_omp_move_in(site, address, bytes, least, allocator)
    call omp_free(address, allocator)
    address = place
  end subroutine
end module
