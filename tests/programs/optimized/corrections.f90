! flags: -march=native
! Elements that a trip sets and may then correct, and those that only look alike.
program corrections
  use, intrinsic :: ieee_arithmetic
  implicit none
  type particle
    real(8) :: x, y, v
  end type
  type(particle), allocatable :: p(:)
  real(8), allocatable :: v(:), x(:), y(:)
  logical(1), allocatable :: some(:)
  integer :: n, i

  do n = 0, 70, 7
    v = [(mod(37*i, 11) - 5, i=1, n)]
    v(3::13) = ieee_value(0d0, ieee_quiet_nan)
    some = v > 0
    p = [(particle(1, -1, v(i)), i=1, n)]
    call wrap(p, 2d0)
    if (differ(p%x, merge(v - 1, v + 1, v > 1)) .or. differ(p%y, merge(0d0, v - 1, v < 1))) error stop 1
    x = v
    y = v
    call clip(x, y, some, n)
    if (differ(x, merge(4*v, 2*v, some)) .or. differ(y, merge(3d0, v + 1, v > 2))) error stop 2
    x = [(7, i=1, n + 1)]
    call elsewhere(x, v, n)
    if (differ(x(:n), v) .or. x(n + 1) /= 7 + count(v(max(n, 1):) > 0)) error stop 3
  end do
  print *, 'ok'
contains
  logical function differ(a, b)
    real(8), intent(in) :: a(:), b(:)
    differ = any(a /= b .and. (a == a .or. b == b))
  end function

  subroutine wrap(p, top)
    type(particle), intent(inout) :: p(:)
    real(8), intent(in) :: top
    integer :: i
    do i = 1, size(p)
      p(i)%x = p(i)%x + p(i)%v
      p(i)%y = p(i)%y + p(i)%v
      if (p(i)%x > top) p(i)%x = p(i)%x - top
      if (p(i)%y < 0) p(i)%y = 0
    end do
  end subroutine

  subroutine clip(x, y, some, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n), y(n)
    logical(1), intent(in) :: some(n)
    integer :: i
    do i = 1, n
      x(i) = 2*x(i)
      y(i) = y(i) + 1
      if (some(i)) x(i) = 2*x(i)
      if (y(i) > 3) y(i) = 3
    end do
  end subroutine

  ! The second x(k) is another element, which may not exist where the condition fails.
  subroutine elsewhere(x, v, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n + 1)
    real(8), intent(in) :: v(n)
    integer(8) :: k
    integer :: i
    do i = 1, n
      k = i
      x(k) = v(i)
      k = merge(k + 1, 2_8**40, v(i) > 0)
      if (v(i) > 0) x(k) = x(k) + 1
    end do
  end subroutine
end program
