! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! MPI 4.0 19.1.4, 19.1.17: mpif.h, with buffers of several types in one unit. A local
! ASYNCHRONOUS scalar is read afresh after MPI_WAIT, and so is a plain one after MPI_F_SYNC_REG.
program mpif_h
  implicit none
  include 'mpif.h'
  double precision, asynchronous :: heat, sent
  integer :: steps, req(3), status(MPI_STATUS_SIZE), me, peer, round, ierr
  call MPI_INIT(ierr)
  call MPI_COMM_RANK(MPI_COMM_WORLD, me, ierr)
  peer = 1 - me
  call MPI_RECV_INIT(heat, 1, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD, req(1), ierr)
  call MPI_SEND_INIT(sent, 1, MPI_DOUBLE_PRECISION, peer, 1, MPI_COMM_WORLD, req(2), ierr)
  do round = 1, 4
    heat = -1
    sent = round + 0.25d0*me
    call MPI_STARTALL(2, req, ierr)
    call MPI_WAIT(req(1), status, ierr)
    call MPI_WAIT(req(2), status, ierr)
    sent = 0
    if (heat /= round + 0.25d0*peer) error stop 1

    steps = -1
    call MPI_IRECV(steps, 1, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, req(3), ierr)
    call MPI_BARRIER(MPI_COMM_WORLD, ierr)
    call MPI_SEND(10*round + me, 1, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, ierr)
    call MPI_WAIT(req(3), status, ierr)
    call MPI_F_SYNC_REG(steps)
    if (steps /= 10*round + peer .or. status(MPI_SOURCE) /= peer) error stop 2
  end do
  call MPI_REQUEST_FREE(req(1), ierr)
  call MPI_REQUEST_FREE(req(2), ierr)
  call MPI_FINALIZE(ierr)
  if (me == 0) print '(a)', 'ok'
end program
