! flags: -fopenmp
! devices: host sim
! expect: compile-error
! Clauses with wrong arguments.
subroutine clauses(a, n, fixed)
  implicit none
  integer :: a(10), n, i, local
  integer, intent(in) :: fixed
  integer, parameter :: limit = 3
  !$omp threadprivate(local)   ! error: saved
  !$omp parallel num_threads(0)   ! error: positive
  !$omp end parallel
  !$omp parallel private(limit)   ! error: variable
  !$omp end parallel
  !$omp parallel private(n) shared(n)   ! error: more than one
  !$omp end parallel
  !$omp parallel private(a(1:2))   ! error: whole variable
  !$omp end parallel
  !$omp parallel copyin(n)   ! error: threadprivate
  !$omp end parallel
  !$omp parallel do reduction(+:fixed)   ! error: (?i)intent
  do i = 1, n
  end do
  !$omp target enter data map(from: a)   ! error: map type
  !$omp target update   ! error: needs
end subroutine
