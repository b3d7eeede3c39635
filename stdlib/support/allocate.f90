! Storage for arrays, which free() accepts.

! Aligns anything large enough to gain for whole vectors, and asks for huge pages where they can be filled.
function ferry_allocate(bytes) result(address) bind(c)
  use, intrinsic :: iso_c_binding, only: c_int, c_null_ptr, c_ptr, c_size_t
  implicit none
  integer(c_size_t), value :: bytes
  type(c_ptr) :: address
  interface
    type(c_ptr) function malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    type(c_ptr) function realloc(address, bytes) bind(c)
      import
      type(c_ptr), value :: address
      integer(c_size_t), value :: bytes
    end function
    subroutine free(address) bind(c)
      import
      type(c_ptr), value :: address
    end subroutine
    integer(c_int) function posix_memalign(address, alignment, bytes) bind(c)
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: alignment, bytes
    end function
    subroutine madvise(address, bytes, advice) bind(c)
      import
      integer(c_size_t), value :: address, bytes
      integer(c_int), value :: advice
    end subroutine
    subroutine mallopt(option, setting) bind(c)
      import
      integer(c_int), value :: option, setting
    end subroutine
  end interface
  integer(c_size_t), parameter :: small = 2048, vector = 64, page = 4096, huge_page = 2*1024*1024, header = 8, least_block = 32
  integer(c_int), parameter :: madv_hugepage = 14, m_trim_threshold = -1, m_mmap_threshold = -3, reused = 32*1024*1024
  logical, volatile, save :: tuned = .false.
  integer(c_size_t), volatile, save :: advised = 0, advised_bytes = 0 ! the last block of the heap that was to have huge pages
  integer(c_size_t) :: first, gap
  type(c_ptr), volatile :: cached, lead
  integer(c_size_t), volatile :: large ! in memory, so that a small allocation saves no registers

  if (bytes >= 0 .and. bytes < small) then
    address = malloc(max(bytes, 1_c_size_t))
    return
  end if
  large = bytes
  if (.not. tuned) then
    ! Left alone, malloc returns the temporaries of one statement to the system, and the next faults them in again.
    tuned = .true.
    call mallopt(m_mmap_threshold, reused)
    call mallopt(m_trim_threshold, 4*reused)
  end if
  cached = c_null_ptr
  lead = c_null_ptr
  if (large < reused) then
    ! malloc is much quicker, and often gives back an aligned block that was just freed.
    address = malloc(large)
    gap = iand(-transfer(address, gap), vector - 1)
    if (gap == 0 .and. (large < 2*huge_page .or. transfer(address, first) == advised .and. large <= advised_bytes)) return
    ! Free all but the gap before the aligned place, or the same block would come back next time.
    ! glibc keeps the gap apart only if its cache of blocks of that size has room.
    if (gap /= 0) then
      gap = merge(gap + vector, gap, gap < least_block) - header
      cached = malloc(gap)
      lead = realloc(address, gap)
    else
      call free(address)
    end if
  end if
  if (posix_memalign(address, vector, large) /= 0) then
    address = c_null_ptr
  else if (large >= 2*huge_page) then
    first = iand(transfer(address, first), -page)
    call madvise(first, large, madv_hugepage)
    advised = transfer(address, first)
    advised_bytes = merge(large, 0_c_size_t, large < reused)
  end if
  call free(lead)
  call free(cached)
end function
