! The MPI wrappers that are not generated.

subroutine ferry_mpi_request_get_status(request, flag, status, ierror)
  use ferry_mpi_buffers
  implicit none
  integer :: request, status(*), code
  logical :: flag
  integer, optional :: ierror
  call mpi_request_get_status(request, flag, status, code)
  if (code == 0 .and. flag) call deliver_request(request)
  if (present(ierror)) ierror = code
end subroutine

! Only the C routine gives the address back.
subroutine ferry_mpi_buffer_detach(buffer_addr, size, ierror)
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  implicit none
  type(c_ptr) :: buffer_addr
  integer :: size, code
  integer, optional :: ierror
  interface
    integer(c_int) function detach(address, size) bind(c, name='MPI_Buffer_detach')
      import
      type(c_ptr) :: address
      integer(c_int) :: size
    end function
  end interface
  code = detach(buffer_addr, size)
  if (present(ierror)) ierror = code
end subroutine

subroutine ferry_mpi_sizeof(x, size, ierror)
  use ferry_mpi_buffers
  implicit none
  type(descriptor) :: x
  integer :: size
  integer, optional :: ierror
  size = int(x%element_bytes)
  if (present(ierror)) ierror = 0
end subroutine

! Some libraries set an error code that the standard does not give this routine.
subroutine ferry_mpi_pcontrol(level)
  implicit none
  integer :: level, code
  call mpi_pcontrol(level, code)
end subroutine

! Its callers cannot see that it does nothing, which is its purpose.
subroutine ferry_mpi_f_sync_reg(buf)
  use ferry_mpi_buffers
  implicit none
  type(descriptor) :: buf
end subroutine
