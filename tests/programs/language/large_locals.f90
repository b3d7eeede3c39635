! flags: -fopenmp
! Large local arrays and temporaries do not overflow the stack of any thread.
module big
  implicit none
contains
  real function churn(n)
    integer, intent(in) :: n
    real :: fixed(4000000), automatic(n)
    fixed = 1
    automatic = 2
    automatic(2:) = automatic(:n - 1) + fixed(:n - 1)
    churn = automatic(n)
  end function
end module
program large_locals
  use big
  implicit none
  real :: total
  total = 0
  !$omp parallel num_threads(2) reduction(max:total)
  total = churn(4000000)
  !$omp end parallel
  if (total /= 3) error stop 1
  print '(a)', 'ok'
end program
