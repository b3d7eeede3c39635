! OpenMP's settings on a GPU. Those of a task are fields of one word, in which 0 stands for each default.
module ferry_gpu_settings
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  implicit none

  type field
    integer :: first, bits
  end type
  type(field), parameter :: threads = field(0, 14), not_dynamic = field(14, 1), no_levels = field(15, 1), schedule = field(16, 2), &
    monotonic = field(18, 1), device = field(19, 6), allocator = field(25, 8), chunk = field(33, 31)

  interface
    type(c_ptr) function ferry_gpu_own_settings() bind(c)
      import
    end function
    integer function ferry_gpu_own_limit() bind(c)
    end function
  end interface

contains

  ! The link gives teams of one thread to each construct that leads here, which any settings allow.
  subroutine ferry_gpu_needs_one_thread() bind(c)
  end subroutine

  integer function setting(f)
    type(field), intent(in) :: f
    integer(8), pointer :: word
    call c_f_pointer(ferry_gpu_own_settings(), word)
    setting = int(ibits(word, f%first, f%bits))
  end function

  ! A value that the field cannot hold gives the nearest that it can.
  subroutine change(f, value)
    type(field), intent(in) :: f
    integer, value :: value
    integer(8), pointer :: word
    call ferry_gpu_needs_one_thread()
    call c_f_pointer(ferry_gpu_own_settings(), word)
    call mvbits(max(0_8, min(int(value, 8), maskr(f%bits, 8))), 0, f%bits, word, f%first)
  end subroutine

  ! A handle is at most 8, or else a power of two.
  subroutine omp_set_default_allocator(handle) bind(c)
    integer(8), value :: handle
    call change(allocator, merge(int(handle) - 1, 8 + trailz(handle), handle <= 8))
  end subroutine

  integer(8) function omp_get_default_allocator() result(handle) bind(c)
    handle = setting(allocator) + 1
    if (handle > 8) handle = shiftl(1_8, handle - 9)
  end function
end module

subroutine omp_set_num_threads(n)
  use ferry_gpu_settings
  integer, intent(in) :: n
  call change(threads, max(n, 1))
end subroutine

integer function omp_get_max_threads() result(n)
  use ferry_gpu_settings
  n = setting(threads)
  if (n == 0) n = ferry_gpu_own_limit()
end function

subroutine omp_set_dynamic(on)
  use ferry_gpu_settings
  logical, intent(in) :: on
  call change(not_dynamic, merge(0, 1, on))
end subroutine

logical function omp_get_dynamic()
  use ferry_gpu_settings
  omp_get_dynamic = setting(not_dynamic) == 0
end function

subroutine omp_set_max_active_levels(levels)
  use ferry_gpu_settings
  integer, intent(in) :: levels
  if (levels >= 0) call change(no_levels, merge(1, 0, levels == 0))
end subroutine

integer function omp_get_max_active_levels()
  use ferry_gpu_settings
  omp_get_max_active_levels = 1 - setting(no_levels)
end function

subroutine omp_set_nested(on)
  logical, intent(in) :: on
  if (on) call omp_set_max_active_levels(1)
end subroutine

logical function omp_get_nested()
  omp_get_nested = .false.
end function

! A kind is from 1 to 4, and its sign bit says that it is monotonic.
subroutine omp_set_schedule(kind, chunk_size)
  use ferry_gpu_settings
  integer, intent(in) :: kind, chunk_size
  call change(schedule, ibclr(kind, 31) - 1)
  call change(monotonic, ibits(kind, 31, 1))
  call change(chunk, max(chunk_size, 1) - 1)
end subroutine

subroutine omp_get_schedule(kind, chunk_size)
  use ferry_gpu_settings
  integer, intent(out) :: kind, chunk_size
  kind = ior(setting(schedule) + 1, shiftl(setting(monotonic), 31))
  chunk_size = setting(chunk) + 1
end subroutine

! The numbers of devices may be negative, so their field wraps.
subroutine omp_set_default_device(number)
  use ferry_gpu_settings
  integer, intent(in) :: number
  call change(device, ibits(number, 0, device%bits))
end subroutine

integer function omp_get_default_device() result(number)
  use ferry_gpu_settings
  number = shifta(shiftl(setting(device), 32 - device%bits), 32 - device%bits)
end function
