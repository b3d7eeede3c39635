! flags: -fopenmp
! devices: host
! Times adaptive quadrature with a task for each half of each interval, and no cut-off.
module halving
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
contains
  recursive real(dp) function area(a, b, tolerance) result(total)
    real(dp), intent(in) :: a, b, tolerance
    real(dp) :: middle, left, right
    middle = (a + b)/2
    total = (b - a)*(sqrt(a) + 2*sqrt(middle) + sqrt(b))/4
    if (total - (b - a)*(sqrt(a) + sqrt(b))/2 < tolerance) return
    !$omp task shared(left, a, middle, tolerance)
    left = area(a, middle, tolerance)
    !$omp end task
    !$omp task shared(right, middle, b, tolerance)
    right = area(middle, b, tolerance)
    !$omp end task
    !$omp taskwait
    total = left + right
  end function area
end module halving

program task_tree
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use halving, only: area
  implicit none
  real(dp) :: got, tolerance
  integer(int64) :: t0, t1, rate

  tolerance = 1e-19_dp/size_factor()**3

  call system_clock(t0, rate)
  !$omp parallel
  !$omp single
  got = area(0.0_dp, 1.0_dp, tolerance)
  !$omp end single
  !$omp end parallel
  call system_clock(t1)

  if (.not. abs(got - 2/3.0_dp) < 1e-6_dp) error stop 1
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program task_tree
