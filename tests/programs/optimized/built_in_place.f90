! flags: -O3 -march=native
! Constructors, and shifts along the last dimension, that go straight into the left side.
module built
  implicit none
  integer, allocatable :: list(:)
  type :: pair
    real(8) :: x(100)
    integer :: id
  end type
contains
  integer function list_size()
    list_size = size(list)
  end function

  subroutine join(c, a, b)
    integer :: c(:), a(:), b(:, :)
    integer :: i
    c = [a(3:), -1, b, (i * i, i = 1, 3), cshift(a, 2), [7, a(:2)]]
  end subroutine

  subroutine check_join(c, a, b)
    integer :: c(:), a(:), b(:, :)
    integer :: i, j, at
    at = 0
    do i = 3, size(a)
      call next(a(i))
    end do
    call next(-1)
    do j = 1, size(b, 2)
      do i = 1, size(b, 1)
        call next(b(i, j))
      end do
    end do
    do i = 1, 3
      call next(i * i)
    end do
    do i = 1, size(a)
      call next(a(mod(i + 1, size(a)) + 1))
    end do
    call next(7)
    call next(a(1))
    call next(a(2))
    if (at /= size(c)) error stop 1
  contains
    subroutine next(want)
      integer, intent(in) :: want
      at = at + 1
      if (c(at) /= want) error stop 2
    end subroutine
  end subroutine

  subroutine shifts(q, p, by)
    real(8) :: q(0:, -2:, 3:), p(2:, :, -1:)
    integer(8) :: by
    real(8), allocatable :: fresh(:, :, :)
    integer(8) :: k, n
    n = size(p, 3)
    q = cshift(p, by, 3)
    do k = 0, n - 1
      if (any(q(:, :, 3 + k) /= p(:, :, modulo(k + modulo(by, n), n) - 1))) error stop 3
    end do
    q = eoshift(p, by, -5d0, 3)
    fresh = eoshift(p, by, dim=3)
    if (any(lbound(fresh) /= 1) .or. any(shape(fresh) /= shape(p))) error stop 4
    do k = 0, n - 1
      if (by >= -k .and. by < n - k) then
        if (any(q(:, :, 3 + k) /= p(:, :, k + by - 1)) .or. any(fresh(:, :, 1 + k) /= q(:, :, 3 + k))) error stop 5
      else if (any(q(:, :, 3 + k) /= -5) .or. any(fresh(:, :, 1 + k) /= 0)) then
        error stop 6
      end if
    end do
  end subroutine

  subroutine keep(copy, original)
    real(8), intent(in) :: copy(:)
    real(8) :: original(:, :, :)
    original = 0
    if (any(copy == 0)) error stop 7
  end subroutine
end module

program built_in_place
  use built
  implicit none
  integer, allocatable, target :: a(:), b(:, :), c(:)
  integer, pointer :: alias(:)
  integer(8) :: amounts(9) = [0_8, 1_8, -1_8, 3_8, 6_8, -6_8, 13_8, huge(1_8), -huge(1_8)]
  real(8), allocatable :: p(:, :, :), q(:, :, :), flat(:)
  character(3), allocatable :: words(:)
  type(pair) :: pairs(100)
  integer :: i, n, step

  do n = 3, 9003, 3000
    a = [(i, i = 1, n), 0]
    b = reshape([(-i, i = 1, 4 * n)], [4, n])
    do step = 1, 2
      c = spread(99, 1, step * (2 * size(a) + 5 + size(b(::step, :))))
      call join(c(::step), a, b(::step, :))
      call check_join(c(::step), a, b(::step, :))
      if (step == 2 .and. any(c(2::2) /= 99)) error stop 8
    end do
  end do

  ! The old value is still read.
  a = [(i, i = 1, 100)]
  a = [a(51:), a(:50), size(a)]
  alias => a
  a(:) = [alias(2:), alias(1)]
  if (any(a /= [(i, i = 52, 100), (i, i = 1, 50), 100, 51])) error stop 9
  list = [1, 2]
  list = [a, list_size()]
  if (size(list) /= 102 .or. list(102) /= 2) error stop 10
  pairs%id = [a(:n / 1000), a(n / 1000 + 1:100)]
  if (any(pairs%id /= a(:100))) error stop 11
  words = [character(3) :: ('ab', i = 1, n), 'long']
  if (size(words) /= n + 1 .or. words(n) /= 'ab' .or. words(n + 1) /= 'lon') error stop 12

  do n = 0, 60, 20
    p = reshape([(real(i, 8), i = 1, n * 30 * 6)], [n, 30, 6])
    q = p
    do i = 1, size(amounts)
      call shifts(q, p, amounts(i))
      call shifts(q(::2, :, :), p(::2, :, 6:1:-1), amounts(i))
      call shifts(q(:, 2:, :), p(:, :29, :), amounts(i))
    end do
    flat = [p(:, ::2, :) + 1]
    if (any(flat /= pack(p(:, ::2, :), .true.) + 1)) error stop 13
    call keep([p], p)
  end do
  print '(a)', 'ok'
end program
