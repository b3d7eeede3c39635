! ranks: 1
! expect: fail
! stderr: the buffer of MPI_Win_create must be contiguous
program window_with_gaps
  use mpi_f08
  implicit none
  integer :: a(3, 3)
  type(MPI_Win) :: win
  call MPI_Init()
  call MPI_Win_create(a(1, :), 12_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
  call MPI_Finalize()
end program
