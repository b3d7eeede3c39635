! flags:
! devices: host sim cuda
! expect: pass
! ranks: 2
! Fortran 2018 8.5.4, 9.4.2: one component of an array of records is a buffer, with no copy,
! while the program changes another. The stride is the size of the record.
program component_sections
  use mpi_f08
  implicit none
  integer, parameter :: n = 50
  type grain
    integer :: id
    real :: charge
    integer :: age
  end type
  type(grain), asynchronous :: dust(n)
  type(MPI_Request) :: req(2)
  integer :: me, peer, k
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  peer = 1 - me
  dust = grain(0, 0.0, 5)

  call MPI_Irecv(dust%charge, n, MPI_REAL, peer, 1, MPI_COMM_WORLD, req(1))
  call expect(dust(2:n:2)%id, req(2))
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_Ssend([(k + 0.5*me, k = 1, n)], n, MPI_REAL, peer, 1, MPI_COMM_WORLD)
  call MPI_Ssend([(100*me + k, k = 1, n/2)], n/2, MPI_INTEGER, peer, 2, MPI_COMM_WORLD)
  dust%age = dust%age + 1
  call MPI_Waitall(2, req, MPI_STATUSES_IGNORE)

  do k = 1, n
    if (dust(k)%charge /= k + 0.5*peer) error stop 1
    if (dust(k)%id /= merge(100*peer + k/2, 0, mod(k, 2) == 0)) error stop 2
    if (dust(k)%age /= 6) error stop 3
  end do
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
contains
  subroutine expect(ids, r)
    integer, intent(inout), asynchronous :: ids(:)
    type(MPI_Request), intent(out) :: r
    call MPI_Irecv(ids, size(ids), MPI_INTEGER, peer, 2, MPI_COMM_WORLD, r)
  end subroutine
end program
