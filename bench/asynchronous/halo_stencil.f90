! flags: -cpp
! Times one halo exchange and stencil over arrays that are plain, ASYNCHRONOUS and VOLATILE. The last line is the second.
! The exchange is a call that the compiler cannot see into, as MPI's would be, but gives no array the attribute.
#define SWEEP(name, attribute) \
  subroutine name(u, v, exchange); \
    real(dp), intent(inout) attribute :: u(0:, 0:), v(0:, 0:); \
    procedure(wrap_round) :: exchange; \
    integer :: i, j; \
    call exchange(u); \
    do j = 1, ubound(u, 2) - 1; \
      do i = 1, ubound(u, 1) - 1; \
        v(i, j) = (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1))/4; \
      end do; \
    end do; \
  end subroutine
#define PLAIN
#define IN_TRANSIT , asynchronous
#define CHANGING , volatile

module sweeps
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  integer, parameter :: n = 192
contains
  subroutine wrap_round(u)
    real(dp), intent(inout) :: u(0:, 0:)
    u(0, 1:n) = u(n, 1:n)
    u(n+1, 1:n) = u(1, 1:n)
    u(1:n, 0) = u(1:n, n)
    u(1:n, n+1) = u(1:n, 1)
  end subroutine wrap_round

  SWEEP(sweep_plain, PLAIN)
  SWEEP(sweep_asynchronous, IN_TRANSIT)
  SWEEP(sweep_volatile, CHANGING)
end module sweeps

program halo_stencil
  use, intrinsic :: iso_fortran_env, only: int64
  use sweeps
  implicit none
  integer, parameter :: rounds = 40
  real(dp), parameter :: wave = 2*acos(-1.0_dp)/n
  real(dp), allocatable :: u(:, :), v(:, :), mode(:, :)
  procedure(wrap_round), pointer :: exchange => null()
  real(dp) :: best(3)
  integer :: pairs, round, way, step, i, j
  integer(int64) :: t0, t1, rate

  pairs = max(1, nint(300*size_factor()))
  if (pairs < 10**9) exchange => wrap_round
  allocate (u(0:n+1, 0:n+1), v(0:n+1, 0:n+1), source=0.0_dp)
  mode = reshape([((sin(wave*i)*sin(wave*j), i=1, n), j=1, n)], [n, n])

  ! The three take turns, and each keeps its best round.
  best = huge(best)
  do round = 1, rounds
    do way = 1, 3
      u(1:n, 1:n) = mode
      call system_clock(t0, rate)
      do step = 1, pairs
        call sweep(u, v)
        call sweep(v, u)
      end do
      call system_clock(t1)
      best(way) = min(best(way), real(t1 - t0, dp)/real(rate, dp))
      if (.not. all(abs(u(1:n, 1:n) - mode*cos(wave)**(2*pairs)) < 1e-10_dp)) error stop 1
    end do
  end do
  print '(3(a,es12.6))', 'plain ', best(1), '  asynchronous ', best(2), '  volatile ', best(3)
  print '(a,es12.6)', 'seconds ', best(2)
contains
  subroutine sweep(from, to)
    real(dp), intent(inout) :: from(:, :), to(:, :)
    if (way == 1) call sweep_plain(from, to, exchange)
    if (way == 2) call sweep_asynchronous(from, to, exchange)
    if (way == 3) call sweep_volatile(from, to, exchange)
  end subroutine sweep

  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program halo_stencil
