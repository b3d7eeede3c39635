! Runs standard Fortran in parallel, with no directives.
!
!   ferry -O2 -stdpar -fopt-info concurrent.f90 -o concurrent && ./concurrent
!
! With -stdpar each DO CONCURRENT runs on the device, and -fopt-info says what was done.
! flags: -stdpar
program concurrent
  implicit none
  integer, parameter :: n = 1000000
  real, allocatable :: x(:), y(:)
  real :: phase, worst
  integer :: i

  allocate (x(n), y(n))

  ! LOCAL gives each iteration a variable of its own.
  do concurrent (i = 1:n) local(phase)
    phase = real(i)/n
    x(i) = cos(phase)
    y(i) = sin(phase)
  end do

  worst = 0
  do concurrent (i = 1:n) reduce(max:worst)
    worst = max(worst, abs(x(i)**2 + y(i)**2 - 1))
  end do

  print '(a,es8.2)', 'The farthest point from the unit circle is off by ', worst
  if (worst > 1e-5) error stop 'not a circle'
  print '(a)', 'ok'
end program concurrent
