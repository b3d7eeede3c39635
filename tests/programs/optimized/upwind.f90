! flags: -fopenacc -march=native
! Elements whose subscripts a condition chooses. Those that are not chosen may lie outside the array.
program upwind
  implicit none
  integer, parameter :: n = 101
  integer :: i, near, far, moved, side
  real(8) :: u(n), q(n), got(n), want(n)

  u = [(merge(1, -1, mod(i*i, 7) < 3), i = 1, n)]
  u(:2) = -1; u(n - 1:) = 1
  q = [(i*i, i = 1, n)]
  !$acc parallel loop private(near, far, moved, side)
  do i = 1, n
    if (u(i) > 0) then
      near = i - 1
      far = near - 1
      moved = i
    else
      near = i + 1
      far = min(near + 1, n)
      moved = near
    end if
    side = merge(i, 1, u(i) < 0)
    if (mod(i, 3) == 0) moved = 5
    got(i) = q(near) + 2*q(far) + 3*q(moved) + 4*q(side)
    if (q(near) > 50) got(i) = got(i) + q(near + far - near)
  end do
  do i = 1, n
    near = i - nint(u(i)); far = i - 2*nint(u(i))
    want(i) = near**2 + merge(3, 2, near > 7)*far**2 + 3*merge(5, max(i, near), mod(i, 3) == 0)**2 + 4*merge(i, 1, near > i)**2
  end do
  if (any(got /= want)) error stop 1
  print *, 'ok'
end program
