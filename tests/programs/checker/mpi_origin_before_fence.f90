! flags: -fsanitize=offload
! devices: sim
! expect: report
! ranks: 2
program main
  use mpi_f08
  integer, asynchronous :: window(4), got(4)
  integer :: me
  type(MPI_Win) :: win
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  window = me
  call MPI_Win_create(window, 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
  call MPI_Win_fence(0, win)
  call MPI_Get(got, 4, MPI_INTEGER, 1 - me, 0_MPI_ADDRESS_KIND, 4, MPI_INTEGER, win)
  print *, got ! report: pending-access
  call MPI_Win_fence(0, win)
  call MPI_Finalize()
end program
