! flags: -fopenmp
! devices: host
! Times an escape-time image, whose inner loop ends at a different time for each point.
program mandelbrot
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  integer, parameter :: most = 500
  complex(dp) :: c, z
  integer :: n, i, j, k, inside
  integer(int64) :: t0, t1, rate

  n = max(100, nint(1200*sqrt(size_factor())))
  inside = 0

  call system_clock(t0, rate)
  !$omp parallel do schedule(dynamic) private(c, z) reduction(+:inside)
  do j = 1, n
    do i = 1, n
      c = cmplx(2.5_dp*i/n - 2, 2.5_dp*j/n - 1.25_dp, dp)
      z = 0
      do k = 1, most
        z = z*z + c
        if (z%re**2 + z%im**2 > 4) exit
      end do
      if (k > most) inside = inside + 1
    end do
  end do
  call system_clock(t1)

  if (abs(6.25_dp*inside/real(n, dp)**2 - 1.51_dp) > 0.05_dp) error stop 1
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program mandelbrot
