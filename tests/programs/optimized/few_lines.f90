! flags: -march=native
! Reductions along the second dimension, on either side of the count of lines that share one scalar loop.
program few_lines
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: lengths(*) = [0, 1, 40, 150]
  real(8), allocatable :: a(:, :, :), r(:, :)
  integer, allocatable :: k(:, :)
  integer :: m, n, i, j, l

  do m = 0, 5
    do n = 1, 2
      do l = 1, size(lengths)
        a = reshape([(mod(37*i, 11), i=1, m*n*lengths(l))], [m, lengths(l), n])
        r = norm2(a, 2)
        k = iany(int(a), 2)
        do concurrent(i=1:m, j=1:n)
          if (r(i, j) /= sqrt(sum(a(i, :, j)**2)) .or. k(i, j) /= iany(int(a(i, :, j)))) error stop 1
        end do
        if (any(sum(cmplx(a, -a, 8), 2) /= cmplx(sum(a, 2), -sum(a, 2), 8))) error stop 9
        a(:, 2::9, :) = ieee_value(0d0, ieee_quiet_nan)
        if (m > 1) a(2, :, :) = ieee_value(0d0, ieee_quiet_nan)
        if (m > 2) a(3, :, :) = ieee_value(0d0, ieee_negative_inf)
        r = sum(a, 2, a > 2)
        k = count(a > 4, 2)
        do concurrent(i=1:m, j=1:n)
          if (r(i, j) /= sum(a(i, :, j), a(i, :, j) > 2) .or. k(i, j) /= count(a(i, :, j) > 4)) error stop 2
        end do
        r = maxval(a, 2)
        k = maxloc(a, 2, back=.true.)
        do concurrent(i=1:m, j=1:n)
          if (differ(r(i, j), maxval(a(i, :, j))) .or. k(i, j) /= maxloc(a(i, :, j), 1, back=.true.)) error stop 3
        end do
        r = minval(a, 2, a > 3)
        k = minloc(a, 2, a > 3)
        do concurrent(i=1:m, j=1:n)
          if (r(i, j) /= minval(a(i, :, j), a(i, :, j) > 3) .or. k(i, j) /= minloc(a(i, :, j), 1, a(i, :, j) > 3)) error stop 4
        end do
        r = sum(a, 2, .false.)
        k = maxloc(a, 2, .false.)
        if (any(r /= 0 .or. k /= 0) .or. any(shape(k) /= [m, n])) error stop 5
      end do
    end do
  end do
  print *, 'ok'
contains
  pure logical function differ(x, y)
    real(8), intent(in) :: x, y
    differ = x /= y .and. (x == x .or. y == y)
  end function
end program
