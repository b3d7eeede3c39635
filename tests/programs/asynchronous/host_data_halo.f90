! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! ranks: 2
! OpenACC 3.3 2.8: MPI gets the device address of a column and of a strided row. The transfers
! outlive the host_data region, and a kernel works on other elements meanwhile. The host copy plays no part.
program host_data_halo
  use mpi_f08
  implicit none
  integer, parameter :: n = 40
  real(8), asynchronous :: u(0:n, 0:n)
  type(MPI_Request) :: req(4)
  integer :: me, peer, i, j
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  u = -1

  !$acc data copy(u)
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, n
      u(i, j) = 10000*me + 100*i + j
    end do
  end do
  !$acc host_data use_device(u)
  call MPI_Irecv(u(1:n, 0), n, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD, req(1))
  call MPI_Irecv(u(0, 1:n), n, MPI_DOUBLE_PRECISION, peer, 2, MPI_COMM_WORLD, req(2))
  call MPI_Isend(u(1:n, n), n, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD, req(3))
  call MPI_Isend(u(n, 1:n), n, MPI_DOUBLE_PRECISION, peer, 2, MPI_COMM_WORLD, req(4))
  !$acc end host_data
  !$acc parallel loop collapse(2)
  do j = 1, n - 1
    do i = 1, n - 1
      u(i, j) = 0
    end do
  end do
  call MPI_Waitall(4, req, MPI_STATUSES_IGNORE)
  !$acc end data

  do i = 1, n
    if (u(i, 0) /= 10000*peer + 100*i + n) error stop 1
    if (u(0, i) /= 10000*peer + 100*n + i) error stop 2
  end do
  if (u(0, 0) /= -1 .or. any(u(1:n-1, 1:n-1) /= 0)) error stop 3
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
