! flags: -march=native
! Reductions along a later dimension, on either side of the count of lines that are taken one by one.
program few_lines
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: lengths(*) = [0, 1, 70]
  real(8), allocatable :: a(:, :, :), r(:, :)
  integer, allocatable :: k(:, :)
  integer :: m, n, i, j, l

  do m = 0, 8
    do n = 1, 2
      do l = 1, size(lengths)
        a = reshape([(mod(37*i, 11), i=1, m*n*lengths(l))], [m, n, lengths(l)])
        a(:, :, 2::9) = ieee_value(0d0, ieee_quiet_nan)
        r = sum(a, 3, a > 2)
        k = count(a > 4, 3)
        do concurrent(i=1:m, j=1:n)
          if (r(i, j) /= sum(a(i, j, :), a(i, j, :) > 2) .or. k(i, j) /= count(a(i, j, :) > 4)) error stop 1
        end do
        r = maxval(a, 3)
        k = minloc(a, 3, back=.true.)
        do concurrent(i=1:m, j=1:n)
          if (r(i, j) /= maxval(a(i, j, :)) .or. k(i, j) /= minloc(a(i, j, :), 1, back=.true.)) error stop 2
        end do
      end do
    end do
  end do
  print *, 'ok'
end program
