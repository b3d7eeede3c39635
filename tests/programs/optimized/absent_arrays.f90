! flags: -march=native
! A loop's form for contiguous arrays also serves where some are absent or have no data, but not where they have gaps.
module weights
  implicit none
contains
  subroutine weigh(a, b, w, p, kept)
    real(8), intent(inout) :: a(:, :, :)
    real(8), intent(in) :: b(:, :)
    real(8), intent(in), optional :: w(:, :)
    real(8), pointer, intent(in) :: p(:, :)
    real(8), intent(out), optional :: kept(:, :)
    real(8) :: x
    integer :: i, k
    do k = 1, size(b, 2)
      do i = 1, size(b, 1)
        x = b(i, k)
        if (present(w)) x = x*w(i, k)
        if (associated(p)) x = x + p(i, k)
        if (present(kept)) kept(i, k) = x
        if (b(i, k) > 2) then
          a(i, k, 1) = a(i, k, 1) + x
        else
          a(i, k, 2) = a(i, k, 2) + x
        end if
      end do
    end do
  end subroutine
end module

program absent_arrays
  use weights
  implicit none
  integer, parameter :: n = 45, m = 3
  real(8) :: a(n, m, 2), b(n, m), kept(2*n, m)
  real(8), target :: wide(2*n, m)
  real(8), allocatable :: none(:, :)
  real(8), pointer :: p(:, :)
  integer :: i, gap

  b = reshape([(mod(i, 5), i = 1, n*m)], shape(b))
  wide = reshape([(i, i = 1, 2*n*m)], shape(wide))
  a = 0
  do gap = 1, 2
    p => wide(:gap*n:gap, :)
    call weigh(a, b, none, p)
    call check(b + p, 1)
    nullify (p)
    call weigh(a, b, none, p)
    call check(b, 2)
    call weigh(a, b, wide(:gap*n:gap, :), p)
    call check(b*wide(:gap*n:gap, :), 3)
    call weigh(a, b, p=p, kept=kept(:gap*n:gap, :))
    call check(kept(:gap*n:gap, :), 4)
  end do
  print *, 'ok'
contains
  subroutine check(want, code)
    real(8), intent(in) :: want(:, :)
    integer, intent(in) :: code
    if (any(a(:, :, 1) /= merge(want, 0d0, b > 2)) .or. any(a(:, :, 2) /= merge(0d0, want, b > 2))) error stop code
    a = 0
  end subroutine
end program
