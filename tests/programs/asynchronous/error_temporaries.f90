! ranks: 2
! expect: compile-error
! A nonblocking call never gets a temporary, and a procedure that wraps one is given one only with a warning.
module wrappers
  implicit none
  include 'mpif.h'
contains
  subroutine outer(line, req)
    real :: line(4)
    integer :: req
    call post(line, req)
  end subroutine
  subroutine post(buf, req)
    real :: buf(*)
    integer :: req, ierr
    call MPI_IRECV(buf(2), 3, MPI_REAL, 0, 0, MPI_COMM_WORLD, req, ierr)
  end subroutine
  subroutine direct(a, req)
    real :: a(4, 4)
    integer :: req, ierr
    call MPI_ISEND(a(2, :), 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, req, ierr)
    call PMPI_ISEND(a(2, :), 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, req, ierr)      ! error: temporary copy
    call PMPI_ISEND(a(::2, 1), 2, MPI_REAL, 0, 0, MPI_COMM_WORLD, req, ierr)    ! error: temporary copy
    call PMPI_ISEND(a(1:4, 1:2), 8, MPI_REAL, 0, 0, MPI_COMM_WORLD, req, ierr)
    call MPI_SEND(a(2, :), 4, MPI_REAL, 0, 0, MPI_COMM_WORLD, ierr)
  end subroutine
end module

program error_temporaries
  use mpi_f08
  use wrappers, only: outer
  implicit none
  real :: a(4, 4)
  integer :: handle
  type(MPI_Request) :: req
  call MPI_Isend(2*a, 16, MPI_REAL, 0, 0, MPI_COMM_WORLD, req)            ! error: mpi_isend.* after it returns
  call MPI_Isend(a([1, 3], 1), 2, MPI_REAL, 0, 0, MPI_COMM_WORLD, req)    ! error: vector subscript
  call MPI_Isend([1.0, 2.0], 2, MPI_REAL, 0, 0, MPI_COMM_WORLD, req)
  call outer(a(1, :), handle)                                             ! warning: 'line' to a nonblocking
  call outer(a(:, 1), handle)
  call later(a(1, :))                                                     ! warning: 'x' to a nonblocking
end program

subroutine later(x)
  use wrappers
  real :: x(4)
  associate (y => x)
    call post(y, i)
  end associate
end subroutine
