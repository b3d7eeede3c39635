! ranks: 2
! Random sections of rank 3, with steps of either sign, are sent and received in part or whole.
! Array syntax says which elements must move, and no other may change.
program any_section
  use mpi_f08
  implicit none
  integer, parameter :: n = 6
  integer, target :: given(n, n, n), got(n, n, n), want(n, n, n)
  integer, pointer :: from(:, :, :), to(:, :, :)
  integer, allocatable :: values(:), after(:), seed(:)
  integer :: s(3, 3), t(3, 3), me, peer, trial, count, i
  type(MPI_Request) :: req(2)
  type(MPI_Status) :: status(2)
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  call random_seed(size=i)
  allocate(seed(i), source=2718)
  call random_seed(put=seed)
  given = reshape([(i + 1000*me, i = 1, n**3)], shape(given))

  do trial = 1, 400
    call choose(s)
    call choose(t)
    from => given(s(1, 1):s(2, 1):s(3, 1), s(1, 2):s(2, 2):s(3, 2), s(1, 3):s(2, 3):s(3, 3))
    to => got(t(1, 1):t(2, 1):t(3, 1), t(1, 2):t(2, 2):t(3, 2), t(1, 3):t(2, 3):t(3, 3))
    count = min(size(from), size(to))
    if (mod(trial, 2) == 0) count = pick(0, count)
    got = -1
    select case (mod(trial, 3))
    case (0)
      call MPI_Irecv(to, size(to), MPI_INTEGER, peer, 0, MPI_COMM_WORLD, req(1))
      call MPI_Isend(from, count, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, req(2))
      call MPI_Waitall(2, req, status)
    case (1)
      call MPI_Recv_init(to, 4*count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, req(1))
      call MPI_Send_init(from, 4*count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, req(2))
      call MPI_Startall(2, req)
      call MPI_Waitall(2, req, status)
      call MPI_Request_free(req(1))
      call MPI_Request_free(req(2))
    case (2)
      call MPI_Sendrecv(from, count, MPI_INTEGER, peer, 0, to, size(to) + 5, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, status(1))
    end select
    call MPI_Get_count(status(1), MPI_INTEGER, i)
    if (i /= count .or. status(1)%MPI_SOURCE /= peer) error stop 1

    values = pack(from, .true.) + 1000*(peer - me)
    after = [values(:count), (-1, i = count + 1, size(to))]
    want = -1
    want(t(1, 1):t(2, 1):t(3, 1), t(1, 2):t(2, 2):t(3, 2), t(1, 3):t(2, 3):t(3, 3)) = reshape(after, shape(to))
    if (any(got /= want)) error stop 2
  end do
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
contains
  integer function pick(low, high)
    integer, intent(in) :: low, high
    real :: r
    call random_number(r)
    pick = min(high, low + int(r*(high - low + 1)))
  end function

  subroutine choose(triplets)
    integer, intent(out) :: triplets(3, 3)
    integer :: d
    do d = 1, 3
      triplets(:, d) = [pick(1, 3), pick(3, n), pick(1, 3)]
      if (pick(1, 3) == 1) triplets(:, d) = [1, n, 1]
      if (pick(1, 3) == 1) triplets(:, d) = [triplets(2, d), triplets(1, d), -triplets(3, d)]
    end do
  end subroutine
end program
