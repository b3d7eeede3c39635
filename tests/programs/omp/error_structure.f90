! flags: -fopenmp
! devices: host sim
! expect: compile-error
! Constructs in the wrong place, and variables without an attribute.
subroutine nests(a, n)
  integer :: a(10), n, i
  !$omp parallel do   ! note
  do i = 1, n
    !$omp barrier   ! error: cannot be nested
  end do
  !$omp parallel do
  do i = 1, n
    !$omp ordered   ! error: ordered clause
    !$omp end ordered
  end do
  !$omp target   ! note
  !$omp target update to(a)   ! error: cannot be nested
  !$omp end target
  !$omp critical   ! note
  if (n > 0) goto 10   ! error: branch out
  !$omp end critical
10 continue
  !$omp parallel do default(none) shared(n)   ! note
  do i = 1, n
    a(i) = 0   ! error: 'a' needs a data-sharing clause
  end do
end subroutine
subroutine defaults(a, n)
  integer :: a(10), n
  !$omp target defaultmap(none) map(a)   ! note
  a = n   ! error: 'n' needs a map
  !$omp end target
  !$omp atomic capture
  n = a(1)   ! error: not a valid form
  a(2) = a(2) + 1
  !$omp end atomic
end subroutine
