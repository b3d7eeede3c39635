! flags: -march=native
! What a mask leaves out of a complex sum or product does not count, whatever it holds.
program masked_complex
  use ieee_arithmetic
  implicit none
  complex(8) :: z(70), grid(7, 10)
  real(8) :: infinity
  logical :: wanted(70)
  integer :: i, n

  infinity = ieee_value(infinity, ieee_positive_inf)
  wanted = [(mod(i, 3) /= 0, i = 1, 70)]
  z = merge([(cmplx(i, -2*i, 8), i = 1, 70)], cmplx(infinity, ieee_value(infinity, ieee_quiet_nan), 8), wanted)
  do n = 0, 70
    if (total(z(:n), wanted(:n)) /= (n*(n + 1)/2 - 3*(n/3)*(n/3 + 1)/2)*(1, -2)) error stop 1
  end do
  if (total(z(:2)) /= (3, -6) .or. total(z(5:1:-2), wanted(5:1:-2)) /= (6, -12)) error stop 2
  grid = reshape(z, shape(grid))
  if (any(sum(grid(:, :2), 1, grid(:, :2)%re < 99) /= [19, 56]*(1, -2))) error stop 3
  if (product(z(:4), wanted(:4)) /= 8*(1, -2)**3) error stop 4
  z(1) = cmplx(infinity, 0, 8)
  if (real(product(z(:3), [.true., .false., .false.])) /= infinity) error stop 5
  print *, 'ok'
contains
  complex(8) function total(values, mask)
    complex(8), intent(in) :: values(:)
    logical, intent(in), optional :: mask(:)
    total = sum(values, mask=mask)
  end function
end program
