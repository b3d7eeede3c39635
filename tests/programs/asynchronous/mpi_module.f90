! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! MPI 4.0 19.1.3, 19.1.12: with the mpi module, a buffer that is contiguous only at run time
! (assumed shape, pointer) is not copied, and a row is received through its first element and a vector type.
program mpi_module
  use mpi
  implicit none
  integer, parameter :: m = 6, n = 5
  integer, asynchronous, target :: sheet(m, n)
  integer, pointer, asynchronous :: part(:)
  integer :: want(m, n), req(3), row, me, peer, k, ierr
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
  peer = 1 - me
  call MPI_Type_vector(n, 1, m, MPI_INTEGER, row, ierr)
  call MPI_Type_commit(row, ierr)
  sheet = 0
  part => sheet(2:4, n)

  call expect(sheet(2:m, 1), req(1))
  call MPI_Irecv(part, 3, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, req(2), ierr)
  call MPI_Irecv(sheet(1, 1), 1, row, peer, 3, MPI_COMM_WORLD, req(3), ierr)
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Send([(10 + k + me, k = 1, m - 1)], m - 1, MPI_INTEGER, peer, 1, MPI_COMM_WORLD, ierr)
  call MPI_Send([(20 + k + me, k = 1, 3)], 3, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, ierr)
  call MPI_Send([(30 + k + me, k = 1, n)], n, MPI_INTEGER, peer, 3, MPI_COMM_WORLD, ierr)
  sheet(2:m, 2:n-1) = 9
  call MPI_Waitall(3, req, MPI_STATUSES_IGNORE, ierr)

  want = 0
  want(2:m, 1) = [(10 + k + peer, k = 1, m - 1)]
  want(2:4, n) = [(20 + k + peer, k = 1, 3)]
  want(1, :) = [(30 + k + peer, k = 1, n)]
  want(2:m, 2:n-1) = 9
  if (any(sheet /= want)) error stop 1
  call MPI_Type_free(row, ierr)
  call MPI_Finalize(ierr)
  if (me == 0) print '(a)', 'ok'
contains
  subroutine expect(column, r)
    integer, intent(inout), asynchronous :: column(:)
    integer, intent(out) :: r
    integer :: e
    call MPI_Irecv(column, size(column), MPI_INTEGER, peer, 1, MPI_COMM_WORLD, r, e)
  end subroutine
end program
