! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! Fortran 2018 15.5.2.4: a section goes through assumed-shape and assumed-rank dummies
! with no copy. The procedures return before the message is sent, so a copy would lose it.
module post_office
  use mpi_f08
  implicit none
contains
  subroutine expect_face(face, peer, req)
    integer, intent(inout), asynchronous :: face(0:, :)
    integer, intent(in) :: peer
    type(MPI_Request), intent(out) :: req(2)
    call expect_line(face(0, :), peer, 1, req(1))
    call expect_line(face(2, ::2), peer, 2, req(2))
  end subroutine
  subroutine expect_line(line, peer, tag, req)
    integer, intent(inout), asynchronous, optional :: line(:)
    integer, intent(in) :: peer, tag
    type(MPI_Request), intent(out) :: req
    call expect_any(line, peer, tag, req)
  end subroutine
  subroutine expect_any(buf, peer, tag, req)
    integer, intent(inout), asynchronous :: buf(..)
    integer, intent(in) :: peer, tag
    type(MPI_Request), intent(out) :: req
    call MPI_Irecv(buf, size(buf), MPI_INTEGER, peer, tag, MPI_COMM_WORLD, req)
  end subroutine
end module

program through_dummies
  use post_office
  implicit none
  integer, allocatable, asynchronous :: cube(:, :, :)
  integer :: want(4, 5, 6), me, peer, k
  type(MPI_Request) :: req(2)
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  allocate(cube(4, 5, 6))
  cube = 0
  call expect_face(cube(3, 2:5, :), peer, req)
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_Send([(10*me + k, k = 1, 6)], 6, MPI_INTEGER, peer, 1, MPI_COMM_WORLD)
  call MPI_Send([(-10*me - k, k = 1, 3)], 3, MPI_INTEGER, peer, 2, MPI_COMM_WORLD)
  call MPI_Waitall(2, req, MPI_STATUSES_IGNORE)

  want = 0
  want(3, 2, :) = [(10*peer + k, k = 1, 6)]
  want(3, 4, ::2) = [(-10*peer - k, k = 1, 3)]
  if (any(cube /= want)) error stop 1
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
