! flags:
! Times over-relaxed sweeps, in which each point needs the one before it and the one above.
program gauss_seidel
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  real(dp), allocatable :: u(:, :)
  real(dp) :: change, largest, omega
  integer :: n, i, j, sweep
  integer(int64) :: t0, t1, rate

  n = max(20, nint(250*sqrt(size_factor())))
  omega = 2/(1 + sin(acos(-1.0_dp)/(n + 1)))
  u = reshape([((real(i - 2*j, dp), i = 1, n + 2), j = 1, n + 2)], [n + 2, n + 2])
  u(2:n + 1, 2:n + 1) = 0

  call system_clock(t0, rate)
  do sweep = 1, 4*n
    largest = 0
    do j = 2, n + 1
      do i = 2, n + 1
        change = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4 - u(i, j)
        u(i, j) = u(i, j) + omega*change
        largest = max(largest, abs(change))
      end do
    end do
  end do
  call system_clock(t1)

  if (.not. (largest < 1e-5_dp .and. abs(u(n/2, n/3) - (n/2 - 2*(n/3))) < 1e-4_dp)) error stop 1
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program gauss_seidel
