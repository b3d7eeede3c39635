! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! Fortran 2018 8.5.4, 11.1.4: an ASYNCHRONOUS statement in a BLOCK gives the attribute
! to the outer variable. It does not declare a new one, even where implicit typing would allow that.
module rounds
  use mpi_f08
contains
  subroutine trade(field, total, peer)
    real :: field(3, 8), total
    integer :: peer
    type(MPI_Request) :: req(3)
    total = -1
    share = sum(field(1, :))
    block
      asynchronous :: field, total, share
      call MPI_Irecv(field(3, :), 8, MPI_REAL, peer, 1, MPI_COMM_WORLD, req(1))
      call MPI_Iallreduce(share, total, 1, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, req(2))
      call MPI_Barrier(MPI_COMM_WORLD)
      call MPI_Isend(field(1, :), 8, MPI_REAL, peer, 1, MPI_COMM_WORLD, req(3))
      field(2, :) = 7
      call MPI_Waitall(3, req, MPI_STATUSES_IGNORE)
    end block
    share = 0
    total = total + field(3, 8)
  end subroutine
end module

program block_scope
  use rounds
  implicit none
  real :: field(3, 8), total
  integer :: me, peer, k
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  field = 0
  field(1, :) = [(k + 10*me, k = 1, 8)]
  call trade(field, total, peer)
  if (any(field(3, :) /= [(k + 10*peer, k = 1, 8)]) .or. any(field(2, :) /= 7)) error stop 1
  if (total /= 152 + 8 + 10*peer) error stop 2
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
