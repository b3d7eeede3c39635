! flags: -fopenmp
! devices: host
! Times diffusion on a grid whose subscripts wrap around.
program periodic
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  real(dp), allocatable :: u(:, :), next(:, :)
  real(dp) :: before
  integer :: n, i, step
  integer(int64) :: t0, t1, rate

  n = max(20, nint(400*sqrt(size_factor())))
  u = reshape([(2 + sin(real(i, dp)), i = 1, n*n)], [n, n])
  next = u
  before = sum(u)

  call system_clock(t0, rate)
  do step = 1, 500
    call advance(u, next)
    call advance(next, u)
  end do
  call system_clock(t1)

  if (.not. (abs(sum(u) - before) < 1e-9_dp*before .and. maxval(u) - minval(u) < 0.1_dp)) error stop 1
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  subroutine advance(u, next)
    real(dp), intent(in) :: u(:, :)
    real(dp), intent(out) :: next(:, :)
    integer :: i, j, n
    n = size(u, 1)
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        next(i, j) = (u(i, j) + u(mod(i, n) + 1, j) + u(modulo(i - 2, n) + 1, j) &
                      + u(i, mod(j, n) + 1) + u(i, modulo(j - 2, n) + 1))/5
      end do
    end do
  end subroutine advance

  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program periodic
