! flags: -fopenacc -march=native
! devices: host sim
! An upwind neighbour may be read before its branch, but not from outside its array, nor before the trip has set it.
module upwind
  implicit none
contains
  subroutine along(wind, f, slope)
    real(8), intent(in) :: wind(:), f(:)
    real(8), intent(out) :: slope(:)
    integer :: i
    do i = 1, size(slope)
      if (wind(i) > 0) then
        slope(i) = f(i) - f(i - 1)
      else
        slope(i) = f(i + 1) - f(i)
      end if
    end do
  end subroutine

  subroutine across(wind, f, slope, extra)
    real(8), intent(in) :: wind(:), f(:, :)
    real(8), intent(out) :: slope(:, :)
    real(8), intent(in), optional :: extra(:)
    integer :: i, j, donor
    do j = 1, size(f, 2)
      do i = 1, size(f, 1)
        donor = merge(j - 1, j + 1, j == size(f, 2) .or. j > 1 .and. wind(i) > 0)
        slope(i, j) = f(i, donor) - f(i, j)
        if (wind(i) > 9) slope(i, j) = extra(i) - extra(i + 1)
      end do
    end do
  end subroutine

  subroutine of_any_rank(wind, f, slope)
    real(8), intent(in) :: wind(:), f(..)
    real(8), intent(out) :: slope(:)
    integer :: i
    select rank (f)
    rank (*)
      do i = 2, size(slope)
        slope(i) = merge(f(i) - f(i - 1), f(i + 1) - f(i), wind(i) > 0)
      end do
    end select
  end subroutine

  subroutine of_any_size(wind, f, slope)
    real(8), intent(in) :: wind(:), f(*)
    real(8), intent(out) :: slope(:)
    call of_any_rank(wind, f, slope)
  end subroutine

  subroutine in_place(wind, f, g)
    real(8), intent(in) :: wind(:)
    real(8), pointer, intent(in) :: f(:, :), g(:, :)
    integer :: i
    !$acc loop independent
    do i = 1, size(wind)
      g(i, 2) = f(i, 1) + 1
      if (wind(i) > 0) g(i, 1) = f(i, 2)
    end do
  end subroutine
end module

program neighbours
  use iso_c_binding
  use upwind
  implicit none
  interface
    type(c_ptr) function valloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function mprotect(address, bytes, access) bind(c)
      import
      type(c_ptr), value :: address
      integer(c_size_t), value :: bytes
      integer(c_int), value :: access
    end function
  end interface
  integer, parameter :: n = 512
  integer(c_size_t), parameter :: page = 8*n
  real(8), pointer, contiguous :: pages(:, :)
  real(8), pointer :: grid(:, :)
  real(8) :: wind(n), slope(n), slopes(128, 4), whole(3*n)
  integer :: i, j

  call c_f_pointer(valloc(3*page), pages, [n, 3])
  if (mprotect(c_loc(pages(1, 1)), page, 0) /= 0 .or. mprotect(c_loc(pages(1, 3)), page, 0) /= 0) error stop 1
  pages(:, 2) = [(i*i, i = 1, n)]
  wind = [(merge(1, -1, mod(i, 3) == 2), i = 1, n)]
  call along(wind, pages(:, 2), slope)
  if (any(slope /= [(2*i - wind(i), i = 1, n)])) error stop 2
  slope = 0
  call of_any_size(wind, pages(:, 2), slope)
  if (any(slope(2:) /= [(2*i - wind(i), i = 2, n)])) error stop 7

  grid(1:128, 1:4) => pages(:, 2)
  grid = spread([(j*j, j = 1, 4)], 1, 128)
  call across(wind, grid, slopes)
  if (any(slopes(:, 1) /= 3) .or. any(slopes(:, 4) /= -7)) error stop 3
  if (any(slopes(:, 2) /= merge(-3, 5, wind(:128) > 0)) .or. any(slopes(:, 3) /= merge(-5, 7, wind(:128) > 0))) error stop 4

  call in_place(wind(:128), grid, grid)
  if (any(grid(:, 1) /= merge(2, 1, wind(:128) > 0))) error stop 5

  ! A device may hold only the part that the loop reaches.
  whole = [(i*i, i = 1, 3*n)]
  !$acc parallel loop copyin(wind, whole(n + 1:2*n)) copyout(slope)
  do i = 1, n
    slope(i) = merge(whole(n + i - 1), whole(n + i + 1), wind(i) > 0) - whole(n + i)
  end do
  if (any(slope /= [(1 - 2*(n + i)*wind(i), i = 1, n)])) error stop 6
  print *, 'ok'
end program
