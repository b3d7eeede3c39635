! flags: -O3 -march=native
! An assignment through pointers needs no temporary if they turn out to lie apart, and gets one if they meet at all.
program pointers_apart
  implicit none
  type field
    integer, pointer :: v(:, :)
  end type
  integer, parameter :: n = 20
  integer, target :: line(-60:60), plane(9, 40)
  integer :: before(-60:60), old(9, 40), i, shift, step
  integer, pointer :: a(:), b(:)
  type(field) :: f, g
  do shift = -n - 1, n + 1
    do step = -2, 2
      if (step == 0) cycle
      line = [(i*i, i=-60, 60)]
      before = line
      a => line(1:n)
      b => line(shift:shift + step*(n - 1):step)
      call add(a, b)
      before(1:n) = before(1:n) + 2*before(shift:shift + step*(n - 1):step)
      if (any(line /= before)) error stop 1
      call add(b, a)
      before(shift:shift + step*(n - 1):step) = before(shift:shift + step*(n - 1):step) + 2*before(1:n)
      if (any(line /= before)) error stop 2
    end do
  end do
  do shift = 0, 30
    plane = reshape([(mod(i*i, 101), i=1, size(plane))], shape(plane))
    old = plane
    f%v => plane(:, 16:25)
    g%v => plane(9:1:-1, shift + 10:shift + 1:-1)
    call smooth(f, g)
    associate (from => old(9:1:-1, shift + 10:shift + 1:-1))
      old(2:, 16:25) = from(2:, :) - from(:8, :) + spread(sum(from, 1), 1, 8)
    end associate
    if (any(plane /= old)) error stop 3
  end do
  a => line(1:0)
  call add(a, a)
  print '(a)', 'ok'
contains
  subroutine add(x, y)
    integer, pointer :: x(:), y(:)
    x = x + 2*y
  end subroutine

  subroutine smooth(to, from)
    type(field) :: to, from
    to%v(2:, :) = from%v(2:, :) - from%v(:8, :) + spread(sum(from%v, 1), 1, 8)
  end subroutine
end program
