! ranks: 2
! Nonblocking and split collective MPI-IO from and into sections with gaps, while the rest of the array changes.
program mpi_io
  use mpi_f08
  implicit none
  integer, parameter :: n = 500
  integer :: a(4, n), b(3, 2*n), me, k, count
  integer(MPI_OFFSET_KIND) :: mine, theirs, bytes
  type(MPI_File) :: file
  type(MPI_Request) :: req
  type(MPI_Status) :: status
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  mine = 2*n*me
  theirs = 2*n*(1 - me)
  a = reshape([(k + 10000*me, k = 1, 4*n)], shape(a))
  call MPI_File_open(MPI_COMM_WORLD, 'rows.dat', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file)
  call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL)

  call MPI_File_iwrite_at(file, mine, a(1:3:2, :), 2*n, MPI_INTEGER, req)
  a(2, :) = 0
  call MPI_Wait(req, status)
  call MPI_File_sync(file)
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_File_sync(file)
  call MPI_File_get_size(file, bytes)
  if (bytes /= 16*n) error stop 1

  b = 0
  call MPI_File_iread_at_all(file, theirs, b(1, 2*n:1:-1), 2*n, MPI_INTEGER, req)
  b(2, :) = 5
  call MPI_Wait(req, status)
  if (any(b(1, :) /= [(2*k - 1 + 10000*(1 - me), k = 2*n, 1, -1)]) .or. any(b(2, :) /= 5)) error stop 2

  call MPI_File_read_at_all_begin(file, theirs, b(3, 2*n:1:-1), 2*n, MPI_INTEGER)
  call MPI_File_read_at_all_end(file, b(3, 2*n:1:-1), status)
  call MPI_Get_count(status, MPI_INTEGER, count)
  if (any(b(3, :) /= b(1, :)) .or. count /= 2*n) error stop 3
  call MPI_File_close(file)
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
