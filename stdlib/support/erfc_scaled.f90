! ERFC_SCALED. It changes its form at a threshold, before erfc underflows.
module ferry_erfc_scaled
  implicit none
  private

  integer, parameter :: threshold = 6

contains

  pure real(8) function ferry_erfc_scaled_8(x) result(y) bind(c)
    real(8), value :: x
    real(8) :: head
    if (x < -30) then
      y = exp(x * x)
    else if (x < -0.25_8) then
      ! The square of the head is exact, so exp does not magnify a rounding error.
      head = int(x * 16) / 16.0_8
      y = 2 * exp(head * head) * exp((x - head) * (x + head)) - fitted(-x)
    else
      y = fitted(x)
    end if
  end function

  ! Ratios of polynomials, fitted by least squares to a relative error of a few times 1e-17.
  pure real(8) function fitted(x) result(y)
    real(8), value :: x
    real(8), parameter :: near_top(*) = [ &
      1.0_8, 1.8325112217977704_8, 1.6793973505454984_8, 0.9658163811106328_8, &
      0.3758028133052617_8, 0.10062809879492451_8, 0.018077176881657813_8, 0.0019960093033501913_8, &
      0.00010433694593536884_8]
    real(8), parameter :: near_bottom(*) = [ &
      1.0_8, 2.960890388893283_8, 4.020404381426019_8, 3.29371931758169_8, &
      1.799300712684933_8, 0.6820185023935046_8, 0.18012779154761868_8, 0.032133415703244475_8, &
      0.0035378348280001954_8, 0.00018493241367082477_8]
    real(8), parameter :: far_top(*) = [ &
      0.5641895835477563_8, 8.912032199689927_8, 39.45806801279536_8, 49.64968378308194_8, &
      8.546868987940776_8]
    real(8), parameter :: far_bottom(*) = [ &
      1.0_8, 16.296165791734317_8, 77.33568749450485_8, 116.3224925909313_8, &
      39.30122898924089_8]
    real(8) :: inverse_square
    if (x < threshold) then
      y = polynomial(near_top, size(near_top), x) / polynomial(near_bottom, size(near_bottom), x)
    else
      ! Past this bound the square no longer counts, and could only signal an underflow.
      inverse_square = 1 / min(x, 1e20_8)**2
      y = polynomial(far_top, size(far_top), inverse_square) / polynomial(far_bottom, size(far_bottom), inverse_square) / x
    end if
  end function

  pure real(8) function polynomial(coefficients, n, x) result(y)
    integer, value :: n
    real(8), intent(in) :: coefficients(n)
    real(8), value :: x
    integer :: k
    y = coefficients(n)
    do k = n - 1, 1, -1
      y = y * x + coefficients(k)
    end do
  end function

  pure real(16) function ferry_erfc_scaled_16(x) result(y) bind(c)
    real(16), value :: x
    integer :: k
    if (x < threshold) then
      y = exp(x * x) * erfc(x)
    else
      y = x
      do k = 60, 1, -1
        y = x + 0.5_16 * k / y
      end do
      y = 1 / sqrt(acos(-1.0_16)) / y
    end if
  end function
end module
