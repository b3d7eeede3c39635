! flags: -fsanitize=offload
! devices: sim
! expect: report
! ranks: 2
program main
  use mpi
  integer :: a(4, 4), me, request, code
  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, code)
  a = me
  call post(a(2, :)) ! report: pending-access
  call MPI_Finalize(code)
contains
  subroutine post(row)
    integer :: row(4)
    call MPI_Irecv(row, 4, MPI_INTEGER, 1 - me, 0, MPI_COMM_WORLD, request, code)
  end subroutine
end program
