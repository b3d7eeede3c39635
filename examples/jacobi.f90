! Relaxes the temperature of a square plate whose left edge is held hot, with OpenACC.
!
!   ferry -O2 -fopenacc jacobi.f90 -o jacobi && ./jacobi
!
! flags: -fopenacc
program jacobi
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  integer, parameter :: n = 400, max_sweeps = 10000
  real(dp), parameter :: tolerance = 0.02_dp
  real(dp), allocatable :: t(:, :), next(:, :)
  real(dp) :: change
  integer :: i, j, sweep

  allocate (t(0:n+1, 0:n+1), next(n, n), source=0.0_dp)
  t(:, 0) = 100

  ! One data region around all the sweeps: t crosses to the device once and back once,
  ! and the scratch array never crosses. Without it, every loop would copy its arrays.
  !$acc data copy(t) create(next)
  do sweep = 1, max_sweeps
    change = 0
    !$acc parallel loop collapse(2) reduction(max:change)
    do j = 1, n
      do i = 1, n
        next(i, j) = (t(i-1, j) + t(i+1, j) + t(i, j-1) + t(i, j+1))/4
        change = max(change, abs(next(i, j) - t(i, j)))
      end do
    end do

    ! In a kernels region, array syntax runs in parallel too.
    !$acc kernels
    t(1:n, 1:n) = next
    !$acc end kernels

    if (change < tolerance) exit
  end do
  !$acc end data

  print '(a,i0,a,f0.3)', 'After ', sweep, ' sweeps, ten cells from the hot edge: ', t(n/2, 10)
  if (sweep > max_sweeps .or. t(n/2, 10) <= t(n/2, 11)) error stop 'the heat did not spread'
  print '(a)', 'ok'
end program jacobi
