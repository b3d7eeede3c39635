! flags: -fsanitize=offload
! devices: sim
! expect: report
! ranks: 2
program main
  use mpi_f08
  integer, asynchronous :: out(4), in(4)
  integer :: me, step
  type(MPI_Request) :: requests(2)
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Send_init(out, 4, MPI_INTEGER, 1 - me, 0, MPI_COMM_WORLD, requests(1))
  call MPI_Recv_init(in, 4, MPI_INTEGER, 1 - me, 0, MPI_COMM_WORLD, requests(2))
  do step = 1, 2
    out = step
    call MPI_Startall(2, requests)
    if (step == 2) out(1) = 0 ! report: pending-access
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    if (any(in /= step)) error stop 1
  end do
  call MPI_Finalize()
end program
