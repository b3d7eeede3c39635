! flags: -O3 -march=native
! NORM2 of ordinary vectors and the root of zero signal nothing, though a vector loop computes what only other values need.
module rows
  implicit none
contains
  subroutine lengths(x, y, wide_x, wide_y, n)
    integer :: n, i
    real :: x(3, n), y(n)
    real(8) :: wide_x(3, n), wide_y(n)
    do i = 1, n
      y(i) = norm2(x(:, i))
    end do
    do i = 1, n
      wide_y(i) = norm2(wide_x(:, i))
    end do
  end subroutine

  subroutine roots(z, wide_z)
    complex :: z(:)
    complex(8) :: wide_z(:)
    z = sqrt(z)
    wide_z = sqrt(wide_z)
  end subroutine
end module

program roots_flags
  use, intrinsic :: ieee_exceptions
  use rows
  implicit none
  integer, parameter :: n = 100
  real, volatile :: unit = 1
  real :: x(3, n), y(n)
  real(8) :: wide_x(3, n), wide_y(n)
  complex :: z(n)
  complex(8) :: wide_z(n)
  logical :: signals(3)

  x = spread([2, 3, 6]*unit, 2, n)
  x(:, 5) = 0
  wide_x = x
  call lengths(x, y, wide_x, wide_y, n)
  if (sum(y) /= 7*(n - 1) .or. any(wide_y /= y)) error stop 1
  call ieee_get_flag(ieee_usual, signals)
  if (any(signals)) error stop 2

  z = 0*unit
  z(::3) = -4*unit
  wide_z = z
  call roots(z, wide_z)
  if (sum(z) /= (0, 68) .or. any(wide_z /= z)) error stop 3
  call ieee_get_flag(ieee_usual, signals)
  if (any(signals)) error stop 4
  print '(a)', 'ok'
end program
