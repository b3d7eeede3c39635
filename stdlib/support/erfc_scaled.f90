! ERFC_SCALED. From a threshold on, before erfc underflows, it is a continued fraction.
module ferry_erfc_scaled
  implicit none
  private

  integer, parameter :: threshold = 6

contains

  pure real(8) function ferry_erfc_scaled_8(x) result(y) bind(c)
    real(8), value :: x
    real(8) :: head
    integer :: k
    if (x < -30) then
      y = exp(x * x)
    else if (x < threshold) then
      ! The square of the head is exact, so exp does not magnify a rounding error.
      head = aint(x * 16) / 16
      y = exp(head * head) * exp((x - head) * (x + head)) * erfc(x)
    else
      y = x
      do k = 20, 1, -1
        y = x + 0.5_8 * k / y
      end do
      y = 1 / sqrt(acos(-1.0_8)) / y
    end if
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
