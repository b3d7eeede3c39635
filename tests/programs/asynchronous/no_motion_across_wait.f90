! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! Fortran 2018 18.10.4, MPI 4.0 19.1.17: persistent requests use the buffers though no call in
! exchange names them. Treating the dummies as unaliased drops the store to give and reuses the old value of take.
subroutine exchange(give, take, req, value, got)
  use mpi_f08
  implicit none
  integer, asynchronous :: give, take(2)
  type(MPI_Request) :: req(2)
  integer, intent(in) :: value
  integer, intent(out) :: got
  take = -1
  give = value
  call MPI_Start(req(1))
  call MPI_Start(req(2))
  call MPI_Wait(req(1), MPI_STATUS_IGNORE)
  call MPI_Wait(req(2), MPI_STATUS_IGNORE)
  give = 0
  got = take(1) + take(2)
end subroutine

program no_motion_across_wait
  use mpi_f08
  implicit none
  interface
    subroutine exchange(give, take, req, value, got)
      import :: MPI_Request
      integer, asynchronous :: give, take(2)
      type(MPI_Request) :: req(2)
      integer, intent(in) :: value
      integer, intent(out) :: got
    end subroutine
  end interface
  procedure(exchange), pointer :: step
  integer, asynchronous :: give, take(2)
  type(MPI_Request) :: req(2)
  integer :: me, peer, round, got
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  step => null()
  if (me >= 0) step => exchange        ! a run-time choice, to discourage inlining
  call MPI_Recv_init(take(2), 1, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, req(1))
  call MPI_Send_init(give, 1, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, req(2))
  do round = 1, 5
    call step(give, take, req, 100*round + me, got)
    if (got /= 100*round + peer - 1) error stop 1
  end do
  call MPI_Request_free(req(1))
  call MPI_Request_free(req(2))
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
