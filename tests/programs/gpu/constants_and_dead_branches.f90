! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: pass
! Constant real(16) expressions are folded in full precision,
! and a branch that a constant rules out is not device code, at -O0 as at -O2.
module tuning
  implicit none
  logical, parameter :: tracing = .false.
  integer, parameter :: wp = 8
  real(16), parameter :: third = 1/3.0_16, speck = 2.0_16**(-100)
contains
  subroutine trace(x)
    real(wp), intent(in) :: x
    write(17, *) x
  end subroutine
  real(wp) function refined(x)
    real(wp), intent(in) :: x
    if (tracing) call trace(x)
    if (kind(x) == 16) then
      refined = real(x*third, wp)
    else
      refined = x*real(6*third, wp)
    end if
    select case (wp)
    case (10, 16)
      refined = real(sqrt(real(refined, 16)), wp)
    case default
      refined = refined + real(((1 + speck) - 1)/speck, wp)     ! 1, but 0 if folded in real(8)
    end select
  end function
end module

program constants_and_dead_branches
  use tuning
  implicit none
  real(8) :: y, root
  real(16) :: q(2)
  integer :: places
  y = 10
  !$omp target map(tofrom: y) map(from: q, root, places)
  y = refined(y)
  root = sqrt(6.25_16)
  q(1) = 2*third
  q(2) = 7
  places = digits(q)
  if (tracing) read(17, *) y
  !$omp end target
  if (y /= 21 .or. root /= 2.5d0 .or. places /= 113) error stop 1
  if (q(1) /= 2*third .or. q(2) /= 7) error stop 2
  print '(a)', 'ok'
end program
