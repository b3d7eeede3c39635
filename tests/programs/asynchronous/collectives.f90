! ranks: 2
! Collectives on sections with gaps, where no datatype can stand for them, completed in each possible way.
program collectives
  use mpi_f08
  implicit none
  integer :: a(4, 6), b(3, 6), me, k, way, index, done(2)
  complex :: z(5)
  logical :: flag
  type(MPI_Request) :: req(2)
  type(MPI_Datatype) :: alternate
  type(MPI_Op) :: larger
  procedure(MPI_User_function) :: keep_larger
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  a = reshape([(k + 100*me, k = 1, 24)], shape(a))

  do way = 1, 7
    b = 0
    req(1) = MPI_REQUEST_NULL
    call MPI_Iallreduce(a(2, :), b(3, 6:1:-1), 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, req(2))
    b(1, :) = 7
    b(3, 1) = 9
    flag = .false.
    do while (.not. flag .and. req(2) /= MPI_REQUEST_NULL)
      if (way == 1) call MPI_Wait(req(2), MPI_STATUS_IGNORE)
      if (way == 2) call MPI_Test(req(2), flag, MPI_STATUS_IGNORE)
      if (way == 3) call MPI_Waitany(2, req, index, MPI_STATUS_IGNORE)
      if (way == 4) call MPI_Testall(2, req, flag, MPI_STATUSES_IGNORE)
      if (way == 5) call MPI_Waitsome(2, req, index, done, MPI_STATUSES_IGNORE)
      if (way == 6) call MPI_Testany(2, req, index, flag, MPI_STATUS_IGNORE)
      if (way == 7) call get_status(req(2), flag)
    end do
    if (any(b(3, :) /= [9, (100 + 2*(4*k - 2), k = 5, 1, -1)]) .or. any(b(1, :) /= 7) .or. any(b(2, :) /= 0)) error stop 1
    call MPI_Wait(req(2), MPI_STATUS_IGNORE)
  end do

  b = 0
  call MPI_Iallgatherv(a(1, 1:3), 2 + me, MPI_INTEGER, b(2, :), [2, 3], [4, 0], MPI_INTEGER, MPI_COMM_WORLD, req(1))
  z = cmplx(me, 10 + me)
  call MPI_Iallreduce(MPI_IN_PLACE, z%im, 5, MPI_REAL, MPI_MAX, MPI_COMM_WORLD, req(2))
  z%re = 3
  call MPI_Waitall(2, req, MPI_STATUSES_IGNORE)
  if (any(b(2, :) /= [101, 105, 109, 0, 1, 5]) .or. any(z /= (3, 11))) error stop 2

  call MPI_Alltoall(a(4, 1:4), 2, MPI_INTEGER, b(1, 1:4), 2, MPI_INTEGER, MPI_COMM_WORLD)
  if (any(b(1, :) /= [[4, 8, 104, 108] + 8*me, 0, 0])) error stop 3

  ! A derived type counts within the section, and the elements that it skips stay the program's.
  call MPI_Type_vector(3, 1, 2, MPI_INTEGER, alternate)
  call MPI_Type_commit(alternate)
  b = me
  call MPI_Ibcast(b(3, :), 1, alternate, 1, MPI_COMM_WORLD, req(1))
  b(3, 2::2) = 8
  call MPI_Wait(req(1), MPI_STATUS_IGNORE)
  if (any(b(3, :) /= [1, 8, 1, 8, 1, 8]) .or. any(b(:2, :) /= me)) error stop 4
  call MPI_Type_free(alternate)

  call MPI_Op_create(keep_larger, .true., larger)
  call MPI_Allreduce(MPI_IN_PLACE, a(1, :), 6, MPI_INTEGER, larger, MPI_COMM_WORLD)
  if (any(a(1, :) /= [(97 + 4*k, k = 1, 6)])) error stop 5
  call MPI_Op_free(larger)
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
contains
  subroutine get_status(request, complete)
    type(MPI_Request), intent(in) :: request
    logical, intent(out) :: complete
    type(MPI_Status) :: status
    call MPI_Request_get_status(request, complete, status)
  end subroutine
end program

subroutine keep_larger(invec, inoutvec, len, datatype)
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use mpi_f08
  implicit none
  type(c_ptr), value :: invec, inoutvec
  integer :: len
  type(MPI_Datatype) :: datatype
  integer, pointer :: x(:), y(:)
  if (datatype /= MPI_INTEGER) error stop 6
  call c_f_pointer(invec, x, [len])
  call c_f_pointer(inoutvec, y, [len])
  y = max(x, y)
end subroutine
