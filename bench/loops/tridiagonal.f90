! flags:
! Times implicit diffusion along the first dimension, with one tridiagonal solve for each column.
module thomas
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
contains
  subroutine diffuse(n, k, u)
    integer, intent(in) :: n
    real(dp), intent(in) :: k(n + 1)
    real(dp), intent(inout) :: u(n)
    real(dp) :: ratio(n), pivot
    integer :: i
    pivot = 1 + k(2)
    ratio(1) = k(2)/pivot
    u(1) = u(1)/pivot
    do i = 2, n
      pivot = 1 + k(i) + k(i + 1) - k(i)*ratio(i - 1)
      ratio(i) = k(i + 1)/pivot
      u(i) = (u(i) + k(i)*u(i - 1))/pivot
    end do
    do i = n - 1, 1, -1
      u(i) = u(i) + ratio(i)*u(i + 1)
    end do
  end subroutine diffuse
end module thomas

program tridiagonal
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use thomas, only: diffuse
  implicit none
  real(dp), allocatable :: k(:, :), u(:, :)
  real(dp) :: before
  integer :: n, i, j, step
  integer(int64) :: t0, t1, rate

  n = max(20, nint(300*sqrt(size_factor())))
  k = reshape([(1.5_dp + sin(real(i, dp)), i = 1, (n + 1)*n)], [n + 1, n])
  k(n + 1, :) = 0
  u = 1 + k(:n, :)**2
  before = sum(u)

  call system_clock(t0, rate)
  do step = 1, 400
    do j = 1, n
      call diffuse(n, k(:, j), u(:, j))
    end do
  end do
  call system_clock(t1)

  if (.not. (abs(sum(u) - before) < 1e-9_dp*before .and. abs(u(n/2, 1) - u(n/2 + 1, 1)) < 0.01_dp)) error stop 1
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program tridiagonal
