! flags: -O3 -march=native
! Complex square roots and NORM2 keep their accuracy over the whole range, and their special values.
program roots
  use, intrinsic :: ieee_arithmetic
  implicit none
  real(8) :: v(17), inf, nan, x(3), long(40)
  real(4) :: w(15)
  real(16) :: q(2)
  real(10) :: e(2)
  integer :: i, j
  inf = ieee_value(inf, ieee_positive_inf)
  nan = ieee_value(nan, ieee_quiet_nan)
  v = [0d0, nearest(0d0, 1d0), 3d-320, tiny(x), 1d-200, 1d-155, 1d-150, 1d-140, 1d-9, 1d0, 3d0, 1d150, 1d154, 1d200, huge(x), inf, nan]
  w = [0.0, nearest(0.0, 1.0), 3e-42, tiny(w), 1e-22, 1e-19, 1e-16, 1e-10, 1.0, 7.0, 1e15, 1e19, 1e25, huge(w), real(inf)]
  do i = 1, size(v)
    do j = 1, size(v)
      call check_roots(cmplx([v(i), -v(i), v(i), -v(i)], [v(j), v(j), -v(j), -v(j)], 8))
      x = [v(i), -v(j), v(i)/3]
      long = v(j)/8
      long(7) = v(i)
      if (.not. near(norm2(x), real(sqrt(sum(real(x, 16)**2)), 8))) error stop 1
      if (.not. near(norm2(long), real(sqrt(sum(real(long, 16)**2)), 8))) error stop 2
    end do
  end do
  do i = 1, size(w)
    do j = 1, size(w)
      call check_single(sqrt(cmplx(-w(i), w(j))), cmplx(sqrt(cmplx(-w(i), w(j), 16)), kind=4))
      call check_single(cmplx(norm2([w(i), w(j)])), cmplx(hypot(dble(w(i)), dble(w(j)))))
    end do
  end do
  do i = -16000, 16000, 500
    q = scale([3.0_16, 4.0_16], i)
    e = real(q, 10)
    if (norm2(q) /= scale(5.0_16, i) .or. norm2(e) /= scale(5.0_10, i)) error stop 3
  end do
  print '(a)', 'ok'
contains
  logical function near(got, want)
    real(8), intent(in) :: got, want
    if (ieee_is_nan(want)) then
      near = ieee_is_nan(got)
    else if (ieee_is_finite(want)) then
      near = abs(got - want) <= 12*spacing(want) .and. sign(1d0, got) == sign(1d0, want)
    else
      near = got == want
    end if
  end function

  subroutine check_roots(z)
    complex(8), intent(in) :: z(:)
    complex(8) :: got(size(z)), want
    integer :: k
    got = sqrt(z)
    do k = 1, size(z)
      want = cmplx(sqrt(cmplx(z(k), kind=16)), kind=8)
      if (.not. (near(got(k)%re, want%re) .and. near(got(k)%im, want%im))) error stop 4
    end do
  end subroutine

  subroutine check_single(got, want)
    complex, intent(in) :: got, want
    if (got == want) return
    if (.not. (abs(got%re - want%re) <= 2*spacing(want%re) .and. abs(got%im - want%im) <= 2*spacing(want%im))) error stop 5
  end subroutine
end program
