! flags:
! devices: host sim cuda
! expect: pass
! Fortran 2018 18.10.4: aio_read fills the first column from a pipe while the program works
! on the others. The control block has the layout of struct aiocb in 64-bit glibc.
module aio
  use iso_c_binding
  implicit none
  type, bind(c) :: aiocb
    integer(c_int) :: fd = 0, opcode = 0, priority = 0
    type(c_ptr) :: buffer = c_null_ptr
    integer(c_size_t) :: bytes = 0
    integer(c_int64_t) :: signal_value = 0
    integer(c_int) :: signal = 0, notify = 1        ! SIGEV_NONE
    integer(c_int64_t) :: rest(15) = 0
  end type
  interface
    integer(c_int) function make_pipe(ends) bind(c, name='pipe')
      import
      integer(c_int) :: ends(2)
    end function
    integer(c_size_t) function put(fd, data, bytes) bind(c, name='write')
      import
      integer(c_int), value :: fd
      integer(c_int) :: data(*)
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function aio_read(cb) bind(c)
      import
      type(aiocb), asynchronous :: cb
    end function
    integer(c_int) function aio_error(cb) bind(c)
      import
      type(aiocb), asynchronous :: cb
    end function
    integer(c_size_t) function aio_return(cb) bind(c)
      import
      type(aiocb), asynchronous :: cb
    end function
  end interface
contains
  subroutine overlap(edge, inner, cb, fd, corner)
    integer(c_int), asynchronous :: edge(4), inner(4, 5)
    type(aiocb), asynchronous :: cb
    integer(c_int), intent(in) :: fd
    integer, intent(out) :: corner
    edge(1) = -1
    if (aio_read(cb) /= 0) error stop 1
    inner = 3
    if (put(fd, [11, 12, 13, 14], 16_c_size_t) /= 16) error stop 2
    inner = inner*5
    do while (aio_error(cb) == 115)                 ! EINPROGRESS
    end do
    if (aio_return(cb) /= 16) error stop 3
    corner = edge(1)
  end subroutine
end module

program posix_aio
  use aio
  implicit none
  integer(c_int), allocatable, asynchronous, target :: tile(:, :)
  type(aiocb), asynchronous :: cb
  integer(c_int) :: ends(2)
  integer :: corner
  if (make_pipe(ends) /= 0) error stop 4
  allocate(tile(4, 6), source=0)
  cb%fd = ends(1); cb%buffer = c_loc(tile); cb%bytes = 16
  call overlap(tile(:, 1), tile(:, 2:), cb, ends(2), corner)
  if (corner /= 11) error stop 5
  if (any(tile(:, 1) /= [11, 12, 13, 14]) .or. any(tile(:, 2:) /= 15)) error stop 6
  print '(a)', 'ok'
end program
