! flags: -fopenmp
! Copies on each side of the lengths at which the C library takes over, between arrays that lie in every way.
module copies
  implicit none
  type holder
    integer, pointer :: y(:)
  end type
contains
  subroutine if_given(a, b)
    integer, intent(inout) :: a(:)
    type(holder), intent(in), optional :: b
    integer :: i
    do i = 1, size(a)
      if (present(b)) a(i) = b%y(i)
    end do
  end subroutine

  ! Each element is read after the trips before it have been done.
  subroutine forward(to, from, last)
    real(8), pointer, intent(in) :: to(:), from(:)
    integer, intent(out) :: last
    integer :: i
    do i = 1, size(to)
      to(i) = from(i)
    end do
    last = i
  end subroutine

  subroutine either(to, from, other, first)
    integer, intent(inout) :: to(:)
    integer, intent(in) :: from(:), other
    logical, intent(in) :: first
    integer :: i
    do i = 2, size(to)
      if (first) then
        to(i) = from(i - 1)
      end if
    end do
    to = merge(to, other, first)
  end subroutine

  subroutine shifts(a, c, p, q, k)
    integer, intent(in) :: a(:), p(:, :), k
    integer, intent(out) :: c(:), q(:, :)
    integer :: i, n
    n = size(a)
    c = cshift(a, k)
    if (any(c /= [(a(1 + modulo(i - 1 + k, n)), i=1, n)])) error stop 4
    c = eoshift(a, k, -1)
    if (any(c /= [(merge(a(1 + modulo(i - 1 + k, n)), -1, i + k >= 1 .and. i + k <= n), i=1, n)])) error stop 5
    q = eoshift(p, 1, -2, 2)
    if (any(q(:, 1) /= p(:, 2)) .or. any(q(:, 2) /= -2)) error stop 6
  end subroutine

  subroutine words(to, from, cut)
    character(6), intent(out) :: to(:)
    character(6), intent(in) :: from(:)
    character(4), intent(out) :: cut(:)
    to = from
    cut = from
  end subroutine
end module

program long_copies
  use copies
  implicit none
  integer, parameter :: lengths(*) = [63, 64, 129, 3583, 3584, 9001], gaps(*) = [-9001, -100, -1, 0, 1, 7, 8, 100, 3584, 9000, 9001, 9217]
  real(8), allocatable, target :: x(:)
  real(8), pointer :: to(:), from(:)
  integer, allocatable :: a(:), c(:), p(:, :), q(:, :)
  character(6), allocatable :: names(:), same(:)
  character(4), allocatable :: cut(:)
  integer :: l, g, i, n, last, expected

  allocate (x(-10000:20000))
  do l = 1, size(lengths)
    n = lengths(l)
    do g = 1, size(gaps)
      x(:) = [(i, i=-10000, 20000)]
      from => x(1:n)
      to => x(1 + gaps(g):n + gaps(g))
      call forward(to, from, last)
      if (last /= n + 1) error stop 1
      do i = -10000, 20000
        expected = i
        if (i > gaps(g) .and. i <= n + gaps(g)) expected = merge(1 + modulo(i - 1, max(gaps(g), 1)), i - gaps(g), gaps(g) > 0)
        if (x(i) /= expected) error stop 2
      end do
    end do

    a = [(i, i=1, 2*n)]
    c = 0*a
    call either(c(:n), a(::2), 5, .true.)
    if (c(1) /= 0 .or. any(c(2:n) /= a(:2*n - 2:2)) .or. any(c(n + 1:) /= 0)) error stop 3
    call either(c, a, 5, .true.)
    if (c(1) /= 0 .or. any(c(2:) /= a(:2*n - 1))) error stop 3
    call either(c, a, 5, .false.)
    call if_given(c)
    if (any(c /= 5)) error stop 3

    p = reshape(a, [n, 2])
    q = p
    do g = 1, size(gaps)
      call shifts(a, c, p, q, gaps(g))
    end do
    call shifts(a(2*n:1:-1), c, p, q(n:1:-1, :), 3)

    names = [character(6) :: (achar(65 + mod(i, 26))//'bcde'//achar(97 + mod(i, 23)), i=1, n)]
    same = names(n:1:-1)
    cut = same
    call words(same, names, cut)
    if (any(same /= names) .or. any(cut /= names(:)(1:4))) error stop 7
  end do
  print '(a)', 'ok'
end program
