! flags: -fopenmp
! Times a plain deep copy of the records of deep_records there and back, which is the measure for mapping them.
program deep_copy
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
  type :: cell
    real(dp) :: total = 0
    real(dp), allocatable :: amount(:)
    integer, allocatable :: source(:)
  end type cell
  integer, parameter :: nsteps = 24
  type(cell), allocatable :: c(:), d(:)
  integer :: n, m, i, k, step
  integer(int64) :: t0, t1, rate

  n = max(10, nint(20000*size_factor()))
  allocate (c(n))
  do i = 1, n
    m = 4 + mod(i, 13)
    c(i)%amount = [(real(i, dp), k=1, m)]
    c(i)%source = [(k, k=1, m)]
  end do

  call system_clock(t0, rate)
  do step = 1, nsteps
    do i = 1, n
      c(i)%amount(1) = c(i)%amount(1) + 1
    end do
    d = c
    c = d
  end do
  call system_clock(t1)

  do i = 1, n
    if (c(i)%amount(1) /= i + nsteps .or. any(d(i)%source /= c(i)%source)) error stop 1
  end do
  print '(a,es12.6)', 'seconds ', real(t1 - t0, dp) / real(rate, dp)
contains
  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program deep_copy
