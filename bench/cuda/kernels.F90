! flags: -fopenacc -fopenmp
! Times work whose hand-written twins are in baseline.cu: a triad, a dot product, a 7-point
! stencil, a prefix sum, a launch, and a copy each way. Each line gives the seconds for one call.
module kernels
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  implicit none
contains
  subroutine triad(a, b, c, s)
    real(dp), intent(out), contiguous :: a(:)
    real(dp), intent(in), contiguous :: b(:), c(:)
    real(dp), intent(in) :: s
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, size(a)
      a(i) = b(i) + s*c(i)
    end do
  end subroutine triad

  real(dp) function dot(a, b) result(total)
    real(dp), intent(in), contiguous :: a(:), b(:)
    integer :: i
    total = 0
    !$acc parallel loop present(a, b) reduction(+:total)
    do i = 1, size(a)
      total = total + a(i)*b(i)
    end do
  end function dot

  subroutine stencil(m, u, v, r)
    integer, intent(in) :: m
    real(dp), intent(in) :: u(m, m, m), r
    real(dp), intent(inout) :: v(m, m, m)
    integer :: i, j, k
    !$acc parallel loop collapse(3) present(u, v)
    do k = 2, m - 1
      do j = 2, m - 1
        do i = 2, m - 1
          v(i, j, k) = (1 - 6*r)*u(i, j, k) + r*(u(i-1, j, k) + u(i+1, j, k) &
                     + u(i, j-1, k) + u(i, j+1, k) + u(i, j, k-1) + u(i, j, k+1))
        end do
      end do
    end do
  end subroutine stencil

  subroutine prefix_sum(a, b)
    real(dp), intent(in), contiguous :: a(:)
    real(dp), intent(out), contiguous :: b(:)
    real(dp) :: total
    integer :: i
    total = 0
    !$omp target map(tofrom: total)
    !$omp parallel do reduction(inscan, +:total)
    do i = 1, size(a)
      total = total + a(i)
      !$omp scan inclusive(total)
      b(i) = total
    end do
    !$omp end target
  end subroutine prefix_sum

  ! A construct with no statement would not be launched at all.
  subroutine next_to_nothing(a)
    real(dp), intent(out) :: a(1)
    !$acc serial present(a)
    a(1) = 0
    !$acc end serial
  end subroutine next_to_nothing
end module kernels

program compare
  use kernels
  implicit none
  real(dp), allocatable :: a(:), b(:), c(:)
  real(dp) :: total, seconds
  integer :: n, m

  n = max(1000, nint(2**20*size_factor()))
  m = int(n**(1.0_dp/3) + 1e-6_dp)
  allocate (a(n), source=0.0_dp)
  allocate (b(n), source=1.0_dp)
  allocate (c(n), source=2.0_dp)
  seconds = 0

  !$acc data copyin(a, b, c)
  call time('triad', 10)
  !$acc update self(a)
  if (any(a /= 2)) error stop 1
  call time('dot', 10)
  if (total /= 2.0_dp*n) error stop 2
  call time('stencil', 10)
  !$acc update self(a)
  if (count(a == 1) /= (m - 2)**3) error stop 3
  call time('scan', 10)
  !$acc update self(a)
  if (a(1) /= 2 .or. a(n/2) /= 2*(n/2) .or. a(n) /= 2.0_dp*n) error stop 4
  call time('launch', 1000)
  call time('copyin', 3)
  call time('copyout', 3)
  !$acc end data
  print '(a,es12.6)', 'seconds ', seconds
contains
  subroutine run(name)
    character(*), intent(in) :: name
    select case (name)
    case ('triad')
      call triad(a, b, c, 0.5_dp)
    case ('dot')
      total = dot(b, c)
    case ('stencil')
      call stencil(m, b, a, 0.125_dp)
    case ('scan')
      call prefix_sum(c, a)
    case ('copyin')
      !$acc update device(b)
    case ('copyout')
      !$acc update self(a)
    case default
      call next_to_nothing(a)
    end select
  end subroutine run

  ! The first call loads the code, and is not timed.
  subroutine time(name, calls)
    character(*), intent(in) :: name
    integer, intent(in) :: calls
    integer(int64) :: t0, t1, rate
    integer :: i
    call run(name)
    call system_clock(t0, rate)
    do i = 1, calls
      call run(name)
    end do
    call system_clock(t1)
    seconds = seconds + real(t1 - t0, dp)/rate
    print '(a,1x,es12.6)', name, real(t1 - t0, dp)/rate/calls
  end subroutine time

  real(dp) function size_factor()
    character(32) :: arg
    size_factor = 1
    if (command_argument_count() == 0) return
    call get_command_argument(1, arg)
    read (arg, *) size_factor
  end function size_factor
end program compare
