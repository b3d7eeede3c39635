! Sections, optionals and values reach each kind of dummy, with copies only where the dummy needs them.
module takers
  implicit none
contains
  subroutine double_all(x, n)
    integer :: n, x(n)
    x = 2*x
  end subroutine
  integer function first_then_clear(x)
    integer :: x(*)
    first_then_clear = x(1)
    x(1:2) = 0
  end function
  logical function packed(x)
    integer, contiguous, intent(in) :: x(:)
    packed = is_contiguous(x)
  end function
  integer function total(x)
    integer, optional, intent(in) :: x(3)
    total = -1
    if (present(x)) total = sum(x)
  end function
  integer function relay(x)
    integer, optional, intent(in) :: x(:)
    relay = total(x)
  end function
  integer function bump(n, by, word)
    integer, value :: n
    integer, value, optional :: by
    character(3), value, optional :: word
    n = n + 1
    if (present(by)) by = by*2
    if (present(by)) n = n + by
    if (present(word)) word = 'new'
    bump = n
  end function
  elemental integer function plus(a, b)
    integer, intent(in) :: a
    integer, intent(in), optional :: b
    plus = a
    if (present(b)) plus = a + b
  end function
  function add_maybe(a, b) result(c)
    integer, intent(in) :: a(:)
    integer, intent(in), optional :: b(:)
    integer :: c(size(a))
    c = plus(a, b)
  end function
  subroutine overwrite(out, in)
    integer, intent(out) :: out
    integer, intent(in) :: in
    out = 0
    out = out + in + 1
  end subroutine
end module
program argument_passing
  use takers
  implicit none
  integer :: a(6), m(2, 3), i, k
  integer, allocatable :: none(:)
  integer, pointer :: nothing(:) => null()
  character(3) :: word = 'old'
  a = [(i, i=1, 6)]
  call double_all(a(1:6:2), 3)
  if (any(a /= [2, 2, 6, 4, 10, 6])) error stop 1
  m = reshape(a, [2, 3])
  call double_all(m(2, :), 3)
  if (any(m(2, :) /= [4, 8, 12])) error stop 2
  a(1) = first_then_clear(a(1:6:2))
  if (any(a /= [2, 2, 0, 4, 10, 6])) error stop 3
  if (.not. packed(a(6:1:-1))) error stop 4
  if (relay() /= -1 .or. relay(a(2:6:2)) /= 12) error stop 5
  if (total(none) /= -1 .or. total(nothing) /= -1) error stop 6
  i = 1
  k = 5
  if (bump(i) /= 2 .or. bump(i, k, word) /= 12) error stop 7
  if (i /= 1 .or. k /= 5 .or. word /= 'old') error stop 8
  if (any(add_maybe([1, 2]) /= [1, 2]) .or. any(add_maybe([1, 2], [5, 6]) /= [6, 8])) error stop 9
  call overwrite(k, (k))
  if (k /= 6) error stop 10
  print '(a)', 'ok'
end program
