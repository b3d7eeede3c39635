! ranks: 1
! expect: fail
! stderr: gaps_at_run_time.f90:19:.*'line' is not contiguous, so 'pmpi_irecv'
! The library itself takes bare addresses, so an array that turns out to have gaps is refused instead of copied.
program gaps_at_run_time
  implicit none
  include 'mpif.h'
  integer :: a(3, 3), req, ierr
  call MPI_INIT(ierr)
  call post(a(:, 1))
  call MPI_SEND([1, 2, 3], 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, ierr)
  call MPI_WAIT(req, MPI_STATUS_IGNORE, ierr)
  if (any(a(:, 1) /= [1, 2, 3])) error stop 1
  call post(a(1, :))
  call MPI_FINALIZE(ierr)
contains
  subroutine post(line)
    integer :: line(:)
    call PMPI_IRECV(line, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, req, ierr)
  end subroutine
end program
