! flags: -fopenmp
! expect: compile-error
! A loop's index that a missing module should have declared draws no further message.
subroutine fill(a)
  use absent_module, only: k ! error: cannot find
  real :: a(9)
  !$omp parallel do
  do k = 1, 9
    a(k) = 0
  end do
end subroutine
