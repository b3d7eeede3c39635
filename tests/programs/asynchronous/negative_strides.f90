! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! MPI 4.0 19.1.12: reversed sections as send and receive buffers, directly and through
! a pointer. They are large, so that the library reads the send buffer after MPI_Isend has returned.
program negative_strides
  use mpi_f08
  implicit none
  integer, parameter :: n = 60000
  integer, allocatable, asynchronous, target :: outgoing(:), incoming(:)
  integer, pointer, asynchronous :: backwards(:)
  type(MPI_Request) :: req(4)
  integer :: me, peer, k
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  allocate(outgoing(2*n), incoming(3*n))
  do k = 1, 2*n
    outgoing(k) = 2*k + me
  end do
  incoming = -1
  backwards => incoming(3*n-1:1:-3)

  call MPI_Isend(outgoing(2*n:1:-2), n, MPI_INTEGER, peer, 1, MPI_COMM_WORLD, req(1))
  call MPI_Isend(outgoing(n:1:-1), n, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, req(2))
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_Irecv(incoming(3*n:1:-3), n, MPI_INTEGER, peer, 1, MPI_COMM_WORLD, req(3))
  call MPI_Irecv(backwards, n, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, req(4))
  call MPI_Waitall(4, req, MPI_STATUSES_IGNORE)

  do k = 1, n
    if (incoming(3*k) /= 4*k + peer) error stop 1
    if (incoming(3*k - 1) /= 2*k + peer) error stop 2
    if (incoming(3*k - 2) /= -1) error stop 3
  end do
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
