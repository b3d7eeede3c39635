! flags: -fopenacc -fopenmp
! The routines have their C names too, and memory that they allocate counts as present.
program c_routines
  use, intrinsic :: iso_c_binding
  use openacc, only: c_devptr, c_devloc, acc_get_device_type, acc_device_host
  implicit none
  interface
    type(c_ptr) function acc_malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    type(c_ptr) function acc_copyin(data, bytes) bind(c)
      import
      integer(c_int) :: data(*)
      integer(c_size_t), value :: bytes
    end function
    subroutine acc_copyout_async(data, bytes, queue) bind(c)
      import
      integer(c_int) :: data(*)
      integer(c_size_t), value :: bytes
      integer(c_int), value :: queue
    end subroutine
    subroutine acc_memcpy_device(to, from, bytes) bind(c)
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine acc_wait(queue) bind(c)
      import
      integer(c_int), value :: queue
    end subroutine
    subroutine acc_free(address) bind(c)
      import
      type(c_ptr), value :: address
    end subroutine
    integer(c_int) function is_present(data, device) bind(c, name='omp_target_is_present')
      import
      integer(c_int) :: data(*)
      integer(c_int), value :: device
    end function
  end interface
  integer(c_int), target, asynchronous :: a(8)
  integer(c_int), pointer :: scratch(:)
  type(c_devptr) :: copy, memory
  integer :: i

  a = [(i, i = 1, 8)]
  copy = acc_copyin(a, c_sizeof(a))
  !$acc host_data use_device(a)
  if (.not. c_associated(copy, c_devloc(a))) error stop 1
  !$acc end host_data
  if (is_present(a, 0) == 0) error stop 2

  memory = acc_malloc(c_sizeof(a))
  call c_f_pointer(memory, scratch, [8])
  call acc_memcpy_device(memory, copy, c_sizeof(a))
  !$acc parallel loop present(scratch)
  do i = 1, 8
    scratch(i) = 10*scratch(i)
  end do
  !$acc parallel loop async(2)
  do i = 1, 8
    a(i) = a(i) + scratch(i)
  end do
  call acc_copyout_async(a, c_sizeof(a), 2)
  call acc_wait(2)
  if (any(a /= [(11*i, i = 1, 8)])) error stop 3
  if (acc_get_device_type() /= acc_device_host .and. is_present(a, 0) /= 0) error stop 4
  call acc_free(memory)
  print '(a)', 'ok'
end program
