! flags: -fopenmp
! env: OMP_NUM_THREADS=3
! Values of each size reach the threads, also when they change from one region to the next.
program arguments
  implicit none
  integer :: turn, own
  integer, save :: copied, row(2)
  !$omp threadprivate(copied, row)

  do turn = 1, 4
    call check(turn, int(-turn, 1), int(-300*turn, 2), -2_8**40*turn, -0.5*turn, 0.1d0*turn, 0.1_16*turn, mod(turn, 2) == 0)
    copied = turn
    !$omp parallel copyin(copied) private(own)
    own = copied
    copied = 0
    if (own /= turn) error stop 5
    !$omp end parallel
    copied = -turn
    row = turn
    !$omp parallel copyin(row, copied)
    if (copied /= -turn .or. any(row /= turn)) error stop 6
    copied = 0
    row = 0
    !$omp end parallel
  end do
  print '(a)', 'ok'
contains
  subroutine check(turn, byte, short, long, single, double, quad, even)
    integer, value :: turn
    integer(1), value :: byte
    integer(2), value :: short
    integer(8), value :: long
    real, value :: single
    real(8), value :: double
    real(16), value :: quad
    logical, value :: even
    !$omp parallel
    if (byte /= -turn .or. short /= -300*turn .or. long /= -2_8**40*turn) error stop 1
    if (single /= -0.5*turn .or. abs(double - 0.1d0*turn) > 1d-15 .or. (even .neqv. mod(turn, 2) == 0)) error stop 2
    !$omp end parallel
    !$omp parallel
    if (abs(quad - 0.1_16*turn) > 1e-30_16 .or. byte /= -turn) error stop 3
    !$omp end parallel
  end subroutine
end program
