! flags: -fopenmp
! devices: host sim cuda
! expect: pass
! MPI 4.0 19.1.18: one thread keeps counting in the first row while another sweeps the rest with
! loops, sections and WHERE. Writing back an old value of the first row, even briefly, loses a count.
module sweeps
  implicit none
  integer, parameter :: m = 8, n = 64
contains
  subroutine sweep(a, inside)
    integer, intent(inout), asynchronous :: a(m, n)
    logical, intent(in) :: inside(m, n)
    integer :: i, j
    do j = 1, n
      do i = 2, m
        a(i, j) = a(i, j) + 1
      end do
    end do
    a(2:, :) = a(m:2:-1, :) + 1
    where (inside) a = a + 1
    do j = 1, n
      do i = 1, m
        if (inside(i, j)) a(i, j) = a(i, j) + 1
      end do
    end do
  end subroutine
end module

program thread_owns_boundary
  use sweeps
  implicit none
  integer, parameter :: rounds = 20000
  integer, asynchronous :: a(m, n)
  logical :: inside(m, n)
  integer :: r, c, j
  a = 0
  inside = .true.
  inside(1, :) = .false.
  !$omp parallel sections num_threads(2) private(r, c, j)
  !$omp section
  do r = 1, rounds
    call sweep(a, inside)
  end do
  !$omp section
  do c = 1, rounds
    do j = 1, n
      !$omp atomic update
      a(1, j) = a(1, j) + 1
    end do
  end do
  !$omp end parallel sections
  if (any(a(1, :) /= rounds)) error stop 1
  if (any(a(2:, :) /= 4*rounds)) error stop 2
  print '(a)', 'ok'
end program
