! flags: -fopenmp
! env: OMP_NUM_THREADS=3
! Loops that deal out chunks on demand, met again by some threads while others are still in them.
program claimed_chunks
  implicit none
  integer, parameter :: n = 23, turns = 200
  integer :: runs(n, turns), i, turn, last

  runs = 0
  !$omp parallel private(turn)
  do turn = 1, turns
    !$omp do schedule(dynamic, 1 + mod(turn, 30))
    do i = 1, mod(turn, n + 1)
      !$omp atomic
      runs(i, turn) = runs(i, turn) + 1
    end do
    !$omp end do nowait
    !$omp do schedule(guided, 2)
    do i = n, mod(turn, n + 1) + 1, -1
      !$omp atomic
      runs(i, turn) = runs(i, turn) + 1
    end do
    !$omp end do nowait
  end do
  !$omp end parallel
  if (any(runs /= 1)) error stop 1

  !$omp parallel do schedule(dynamic, huge(1_8)) collapse(2) lastprivate(last)
  do turn = 1, turns
    do i = 1, n
      runs(i, turn) = runs(i, turn) + 1
      last = i + turn
    end do
  end do
  if (any(runs /= 2) .or. last /= n + turns) error stop 2
  print *, 'ok'
end program
