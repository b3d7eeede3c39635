! ranks: 2
! Communicators, topologies, strings, sentinels and keywords, with the three bindings in one program.
subroutine with_header(total, started)
  implicit none
  include 'mpif.h'
  integer :: total, started, req(2), a(3, 4), ierr
  character(2) :: pairs(3)
  call MPI_ALLREDUCE(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr)
  call MPI_WAIT(started, MPI_STATUS_IGNORE, ierr)
  a = 0
  pairs = '..'
  call MPI_IRECV(a(2, :), 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, req(1), ierr)
  call MPI_IRECV(pairs(::2), 4, MPI_CHARACTER, 0, 1, MPI_COMM_SELF, req(2), ierr)
  call MPI_SEND([1, 2, 3, 4], 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, ierr)
  call MPI_SEND('abcd', 4, MPI_CHARACTER, 0, 1, MPI_COMM_SELF, ierr)
  call MPI_WAITALL(2, req, MPI_STATUSES_IGNORE, ierr)
  if (any(a(2, :) /= [1, 2, 3, 4]) .or. sum(a) /= 10 .or. any(pairs /= ['ab', '..', 'cd'])) error stop 13
end subroutine

subroutine with_module(ring, peer)
  use mpi
  implicit none
  integer :: ring, peer, record, req(2), ierr, status(MPI_STATUS_SIZE), bytes, number, grid(3, 4)
  integer(MPI_ADDRESS_KIND) :: places(2)
  character(5) :: word
  number = 0
  word = ''
  call MPI_Get_address(number, places(1), ierr)
  call MPI_Get_address(word, places(2), ierr)
  call MPI_Type_create_struct(2, [1, 5], places, [MPI_INTEGER, MPI_CHARACTER], record, ierr)
  call MPI_Type_commit(record, ierr)
  if (peer == 1) then
    number = 42
    word = 'ferry'
  end if
  call MPI_Bcast(MPI_BOTTOM, 1, record, 0, ring, ierr)
  if (number /= 42 .or. word /= 'ferry') error stop 1

  grid = peer
  call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, peer, 3, ring, req(2), ierr)
  call MPI_Send(grid(2, :), 4, MPI_INTEGER, peer, 3, ring, ierr)
  call MPI_Waitall(1, req(2), status, ierr)
  if (any(grid(1, :) /= 1 - peer) .or. status(MPI_TAG) /= 3) error stop 2
  call MPI_Type_get_envelope(record, number, req(1), req(2), bytes, ierr)
  if (req(2) /= 2 .or. bytes /= MPI_COMBINER_STRUCT) error stop 12
  call MPI_Sizeof(places, bytes, ierr)
  if (bytes /= 8 .or. MPI_Aint_diff(MPI_Aint_add(places(1), 8_MPI_ADDRESS_KIND), places(1)) /= 8) error stop 3
end subroutine

program bindings
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use mpi_f08
  implicit none
  type(MPI_Comm) :: ring, copy
  type(MPI_Info) :: info
  type(c_ptr) :: detached
  character(MPI_MAX_OBJECT_NAME) :: name
  character, target :: space(1000)
  integer(MPI_ADDRESS_KIND) :: attribute
  integer :: me, left, right, length, total, code, key, around(2), odd(3)
  type(MPI_Request) :: started
  logical :: found
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided=code)
  call MPI_Cart_create(MPI_COMM_WORLD, ndims=1, dims=[2], periods=[.true.], reorder=.false., comm_cart=ring)
  call MPI_Comm_rank(ring, me, code)
  call MPI_Cart_shift(ring, 0, 1, left, right)
  if (code /= MPI_SUCCESS .or. left /= 1 - me .or. any([ring, MPI_COMM_SELF] == MPI_COMM_NULL)) error stop 4
  call MPI_Neighbor_allgather(me, 1, MPI_INTEGER, around, 1, MPI_INTEGER, ring)
  if (any(around /= left)) error stop 5

  call MPI_Comm_set_name(ring, 'the ring')
  call MPI_Comm_get_name(ring, name, length)
  if (name /= 'the ring' .or. length /= 8) error stop 6
  call MPI_Info_create(info)
  call MPI_Info_set(info, 'colour', 'green')
  call MPI_Info_get(info, 'colour', 20, name, found)
  if (.not. found .or. name /= 'green') error stop 7

  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(ring, key, 77_MPI_ADDRESS_KIND)
  call MPI_Comm_dup(ring, copy)
  call MPI_Comm_get_attr(copy, key, attribute, found)
  if (.not. found .or. attribute /= 77) error stop 8
  call MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN)
  call MPI_Send(me, 1, MPI_INTEGER, 99, 0, copy, code)
  call MPI_Error_class(code, length)
  if (length /= MPI_ERR_RANK) error stop 9

  call MPI_Buffer_attach(space, size(space))
  call MPI_Buffer_detach(detached, length)
  if (.not. c_associated(detached, c_loc(space)) .or. length /= size(space) .or. MPI_Wtick() <= 0) error stop 10

  total = me + 1
  odd = me + 1
  call MPI_Iallreduce(MPI_IN_PLACE, odd(::2), 2, MPI_INTEGER, MPI_SUM, ring, started)
  call with_header(total, started%MPI_VAL)
  if (total /= 3 .or. any(odd /= [3, me + 1, 3])) error stop 11
  call with_module(ring%MPI_VAL, left)
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
