! flags: -O3 -march=native -fopenmp
! Loops whose trips look independent, or are said to be, but meet in an element.
module meeting
  implicit none
  type :: link
    real(8), pointer :: to
  end type
  real(8), target :: a(3, 40)
  real(8), pointer :: q
  integer, target :: places(40)
  integer, pointer :: shift
contains
  subroutine by_name(n)
    integer :: n, i
    associate (pivot => a(1, 3))
      do i = 1, n
        a(1, i) = a(1, i) / pivot
      end do
    end associate
  end subroutine

  subroutine by_pointer(n, r)
    integer :: n, i
    type(link) :: r
    do i = n, 1, -1
      a(2, i) = a(2, i) / 2 + q
    end do
    do i = 1, n
      a(3, i) = a(3, i) / r%to
    end do
    do i = n, 1, -1
      places(i) = int(a(1, i)) + shift
    end do
  end subroutine

  subroutine by_equivalence(n, got)
    integer :: n, i, got(40), line(40), third
    equivalence (line(38), third)
    line = 1
    do i = n, 1, -1
      line(i) = line(i) + third
    end do
    got = line
  end subroutine

  ! Each iteration sets the element that it reads, which another has set by another name.
  subroutine through_pointers(own, other, w, n)
    integer :: n, i
    real(8), pointer, contiguous :: own(:), other(:)
    real(8) :: w(n)
    do concurrent (i = 1:n)
      own(2 * i) = 6 / w(i)
      other(2 * i + 2) = -1
      w(i) = own(2 * i)
    end do
  end subroutine

  ! A SIMD loop keeps a dependence on an earlier statement.
  subroutine forward(u, v, w, n)
    integer :: n, i
    real(8) :: u(0:n), v(n), w(n)
    !$omp simd
    do i = n, 1, -1
      u(i - 1) = v(i)
      w(i) = u(i)
    end do
  end subroutine
end module

program scalars_among_elements
  use meeting
  implicit none
  real(8) :: u(0:40), v(40), w(40)
  real(8), pointer, contiguous :: line(:)
  integer :: got(40), i
  integer, volatile :: n = 40

  a = 4
  call by_name(n)
  if (any(a(1, :3) /= 1) .or. any(a(1, 4:) /= 4)) error stop 1
  q => a(2, 38)
  places = 0
  shift => places(38)
  call by_pointer(n, link(a(3, 3)))
  if (any(a(2, 38:) /= 6) .or. any(a(2, :37) /= 8)) error stop 2
  if (any(a(3, :3) /= 1) .or. any(a(3, 4:) /= 4)) error stop 3
  if (any(places(38:) /= 4) .or. any(places(4:37) /= 8)) error stop 4
  call by_equivalence(n, got)
  if (any(got(38:) /= 2) .or. any(got(:37) /= 3)) error stop 5
  u = 0
  v = [(i, i = 1, 40)]
  call forward(u, v, w, n)
  if (any(w(:39) /= v(2:)) .or. w(40) /= 0) error stop 6
  allocate (line(82))
  w = 2
  call through_pointers(line, line, w, n)
  if (any(w /= 3)) error stop 7
  deallocate (line)
  print '(a)', 'ok'
end program
