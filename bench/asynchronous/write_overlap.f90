! flags:
! Times writing a large checkpoint and then computing, first in turn and then with an asynchronous WRITE under way.
program write_overlap
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  real(dp), allocatable, asynchronous :: checkpoint(:)
  real(dp), allocatable :: back(:)
  real(dp) :: best(3), x(512)
  integer :: n, unit, round, way, i
  integer(int64) :: t0, t1, rate

  n = max(1000, nint(16e6_dp*size_factor()))
  checkpoint = [(real(i, dp), i=1, n)]
  allocate (back(n))
  best = huge(best)
  do round = 1, 3
    do way = 1, 3
      open (newunit=unit, status='scratch', form='unformatted', asynchronous='yes')
      call system_clock(t0, rate)
      if (way == 1) write (unit) checkpoint
      if (way == 2) write (unit, asynchronous='yes') checkpoint
      call compute()
      wait (unit)
      call system_clock(t1)
      best(way) = min(best(way), real(t1 - t0, dp)/real(rate, dp))
      rewind (unit)
      if (way /= 3) read (unit) back
      close (unit)
      if (any(back /= checkpoint) .or. .not. all(abs(x - sqrt(2.0_dp)) < 1e-12_dp)) error stop 1
    end do
  end do
  print '(3(a,es12.6))', 'in turn ', best(1), '  overlapped ', best(2), '  computing alone ', best(3)
  print '(a,es12.6)', 'seconds ', best(2)
contains
  subroutine compute()
    integer :: step
    x = checkpoint(:size(x))
    do step = 1, 20 + n/40
      x = (x + 2/x)/2
    end do
  end subroutine compute

  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program write_overlap
