! flags: -fopenacc --offload-arch=sm_90
! devices: host sim cuda
! expect: pass
! Device code may assign, pass, return, select and point at
! real(16) and real(10) values, in procedures with no routine directive. No bit is lost on the way.
module movers
  implicit none
contains
  subroutine swap(a, b)
    real(16), intent(inout) :: a, b
    real(16) :: held
    held = a; a = b; b = held
  end subroutine
  real(10) function choose(first, a, b)
    logical, value :: first
    real(10), value :: a, b
    choose = merge(a, b, first)
  end function
  subroutine fetch(pool, k, found)
    real(16), intent(in), target :: pool(8)
    integer, value :: k
    real(16), intent(out) :: found
    real(16), pointer :: at
    at => pool(k)
    found = at
  end subroutine
end module

program moving_wide_values
  use movers
  implicit none
  real(16) :: q(8), start(8), picked(8), fill
  real(10) :: e(8), f(8), g(8)
  integer :: i
  start = [(1 + i*epsilon(1.0_16), i = 1, 8)]      ! all the same as real(8)
  e = [(1 + i*epsilon(1.0_10), i = 1, 8)]
  q = start; f = -e; fill = huge(fill)

  !$acc data copy(q) copyin(e, f) copyout(g, picked)
  !$acc parallel loop
  do i = 1, 4
    call swap(q(i), q(9 - i))
  end do
  !$acc parallel loop firstprivate(fill)
  do i = 1, 8
    g(i) = choose(mod(i, 2) == 0, e(i), f(i))
    picked(i) = fill
    if (i > 2) call fetch(q, i - 2, picked(i))
  end do
  !$acc end data

  if (any(q /= start(8:1:-1))) error stop 1
  if (any(g(2::2) /= e(2::2)) .or. any(g(1::2) /= f(1::2))) error stop 2
  if (any(picked(:2) /= huge(fill)) .or. any(picked(3:) /= start(8:3:-1))) error stop 3
  print '(a)', 'ok'
end program
