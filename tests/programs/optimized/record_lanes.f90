! flags: -fopenmp -O3 -march=native
! devices: host sim
! expect: pass
! Small records are taken apart for the lanes of a loop, unless their values outlive an iteration.
module points
  implicit none
  type point
    real(8) :: x, y
    integer :: steps
  end type
  type marked
    real(8) :: x
    logical :: seen
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  pure type(point) function add(a, b)
    type(point), intent(in) :: a, b
    add = point(a%x + b%x, a%y + b%y, a%steps + b%steps)
  end function

  pure type(point) function turned(a)
    type(point), intent(in) :: a
    turned%x = -a%y
    turned%y = a%x
    turned%steps = a%steps
  end function

  pure real(8) function weight(a)
    type(point), intent(in) :: a
    type(marked) :: m
    m = marked(2, .false.)
    if (a%x > 0) m%seen = .true.
    weight = merge(m%x, 1d0, m%seen)
  end function

  subroutine each_afresh(p, moves)
    type(point) :: p(:), moves(:), s
    integer :: i, k
    !$omp target teams distribute parallel do private(s)
    do i = 1, size(p)
      s = p(i)
      do k = 1, size(moves)
        s = turned(s) + moves(k) + point(1, 0, 1)
        s%y = s%y + weight(s)
      end do
      p(i) = s
    end do
  end subroutine

  subroutine keeping_the_last(p, moves, x)
    type(point) :: p(:), moves(:), s
    real(8) :: x
    integer :: i, k
    do i = 1, size(p)
      s = p(i)
      do k = 1, size(moves)
        s = turned(s) + moves(k) + point(1, 0, 1)
        s%y = s%y + weight(s)
      end do
      p(i) = s
    end do
    x = s%x
  end subroutine

  subroutine carrying(p, moves)
    type(point) :: p(:), moves(:), s
    integer :: i, k
    do i = 1, size(p)
      if (i == 1) s%y = 0
      s%x = p(i)%x
      s%steps = 0
      do k = 1, size(moves)
        s = turned(s) + moves(k) + point(1, 0, 1)
        s%y = s%y + weight(s)
      end do
      p(i) = s
    end do
  end subroutine
end module

program record_lanes
  use points
  implicit none
  integer, parameter :: n = 75, m = 22
  type(point) :: p(n), moves(m)
  real(8), volatile :: x, y, old
  real(8) :: last
  integer :: i, k, way
  moves = [(point(mod(k*k, 7), -k, 2), k=1, m)]
  do way = 1, 3
    p = [(point(i, mod(i, 5), 0), i=1, n)]
    if (way == 1) call each_afresh(p, moves)
    if (way == 2) call keeping_the_last(p, moves, last)
    if (way == 3) call carrying(p, moves)
    y = 0
    do i = 1, n
      x = i
      if (way /= 3) y = mod(i, 5)
      do k = 1, m
        old = x
        x = -y + mod(k*k, 7) + 1
        y = old - k + merge(2, 1, x > 0)
      end do
      if (p(i)%x /= x .or. p(i)%y /= y .or. p(i)%steps /= 3*m) error stop way
    end do
    if (way == 2 .and. last /= x) error stop 4
  end do
  print '(a)', 'ok'
end program
