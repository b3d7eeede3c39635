! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! MPI 4.0 19.1.12, 19.1.18: two strided rows are received in place while the rows
! between them are updated. The messages are made to land between two sweeps.
program row_while_computing
  use mpi_f08
  implicit none
  integer, parameter :: m = 9, n = 700
  real(8), asynchronous :: plate(0:m+1, n)
  real(8) :: edge(n)
  type(MPI_Request) :: req(2)
  integer :: me, peer, i, j
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  if (.not. (MPI_SUBARRAYS_SUPPORTED .and. MPI_ASYNC_PROTECTS_NONBLOCKING)) error stop 1

  plate = -1
  call MPI_Irecv(plate(0, :), n, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD, req(1))
  call MPI_Irecv(plate(m+1, :), n, MPI_DOUBLE_PRECISION, peer, 2, MPI_COMM_WORLD, req(2))
  do j = 1, n
    do i = 1, m
      plate(i, j) = i + j
    end do
  end do
  call MPI_Barrier(MPI_COMM_WORLD)
  edge = [(1000*me + j, j = 1, n)]
  call MPI_Ssend(edge, n, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD)
  edge = -edge
  call MPI_Ssend(edge, n, MPI_DOUBLE_PRECISION, peer, 2, MPI_COMM_WORLD)
  plate(1:m, :) = 2*plate(m:1:-1, :)
  call MPI_Waitall(2, req, MPI_STATUSES_IGNORE)

  do j = 1, n
    if (plate(0, j) /= 1000*peer + j .or. plate(m+1, j) /= -(1000*peer + j)) error stop 2
    if (any(plate(1:m, j) /= [(2*(m + 1 - i + j), i = 1, m)])) error stop 3
  end do
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
