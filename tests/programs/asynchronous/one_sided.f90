! ranks: 2
! One-sided calls on strided sections and constants. No variable is declared ASYNCHRONOUS.
module windows
  use mpi_f08
  implicit none
contains
  ! The other rank changes cell during calls that do not name it.
  integer function exposed(cell, peer)
    integer :: cell, peer
    type(MPI_Win) :: win
    call MPI_Win_create(cell, 4_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
    cell = 1
    call MPI_Win_fence(0, win)
    call add_five(peer, win)
    call MPI_Win_fence(0, win)
    exposed = cell
    call MPI_Win_free(win)
  end function

  subroutine add_five(peer, win)
    integer, intent(in) :: peer
    type(MPI_Win), intent(in) :: win
    call MPI_Accumulate(5, 1, MPI_INTEGER, peer, 0_MPI_ADDRESS_KIND, 1, MPI_INTEGER, MPI_SUM, win)
  end subroutine
end module

program one_sided
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use windows
  implicit none
  integer(MPI_ADDRESS_KIND), parameter :: start = 0
  real(8), pointer :: shared(:)
  real(8) :: a(8, 3), b(2, 12), one, old
  integer :: me, peer, k
  integer, allocatable :: cell(:) ! MPICH 4.0 needs a window to start on a multiple of 16 bytes
  type(c_ptr) :: base
  type(MPI_Win) :: win
  type(MPI_Request) :: req
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  allocate(cell(4))
  if (exposed(cell(1), peer) /= 6) error stop 1

  call MPI_Win_allocate(96_MPI_ADDRESS_KIND, 8, MPI_INFO_NULL, MPI_COMM_WORLD, base, win)
  call c_f_pointer(base, shared, [12])
  a = reshape([(k + 100*me, k = 1, 24)], shape(a))
  call MPI_Win_fence(0, win)
  call MPI_Put(a(1:8:2, :), 12, MPI_DOUBLE_PRECISION, peer, start, 12, MPI_DOUBLE_PRECISION, win)
  call MPI_Win_fence(0, win)
  call MPI_Accumulate(a(2:8:2, :), 12, MPI_DOUBLE_PRECISION, peer, start, 12, MPI_DOUBLE_PRECISION, MPI_SUM, win)
  call MPI_Win_fence(MPI_MODE_NOSUCCEED, win)
  if (any(shared /= [(4*k - 1 + 200*peer, k = 1, 12)])) error stop 2
  call MPI_Barrier(MPI_COMM_WORLD)

  b = 0
  one = 1
  call MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, win)
  call MPI_Rget(b(2, 12:1:-1), 12, MPI_DOUBLE_PRECISION, peer, start, 12, MPI_DOUBLE_PRECISION, win, req)
  call MPI_Wait(req, MPI_STATUS_IGNORE)
  call MPI_Fetch_and_op(one, old, MPI_DOUBLE_PRECISION, peer, start, MPI_SUM, win)
  call MPI_Win_unlock(peer, win)
  if (any(b(2, :) /= [(4*k - 1 + 200*me, k = 12, 1, -1)]) .or. any(b(1, :) /= 0) .or. old /= 3 + 200*me) error stop 3
  call MPI_Win_free(win)
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
