! flags: -O3 -march=native
! An argument stays the element that it was at the call, and a sequence type may be declared anew in the procedure that gets it.
module helpers
  implicit none
contains
  subroutine bump(element, k)
    integer :: element, k
    k = mod(k, 3) + 2
    element = element + k
  end subroutine

  subroutine halve(p)
    type point
      sequence
      real(8) :: x, y
    end type
    type(point) :: p
    p%x = p%x/2 + p%y
  end subroutine

  ! The first column says which of the others is next.
  subroutine count_in_place(table, sums, n, length)
    integer :: n, length, table(n, 4), i, k
    real(8) :: sums(n), p
    do i = 1, n
      p = 0
      do k = 1, length
        call bump(table(i, table(i, 1)), table(i, 1))
        p = p/2 + table(i, 2)
      end do
      sums(i) = p
    end do
  end subroutine

  subroutine settle(ends, n, length)
    type point
      sequence
      real(8) :: x, y
    end type
    integer :: n, length, i, k
    real(8) :: ends(n)
    type(point) :: points(n)
    do i = 1, n
      points(i) = point(i, 0)
      do k = 1, length
        call halve(points(i))
        points(i)%y = points(i)%x/2
      end do
      ends(i) = points(i)%x
    end do
  end subroutine
end module

program step_arguments
  use helpers
  implicit none
  integer, parameter :: n = 90
  integer, volatile :: length = 30
  integer :: table(n, 4), i
  real(8) :: results(n)

  table = spread([2, 0, 0, 0], 1, n)
  call count_in_place(table, results, n, length + 0)
  if (any(table /= spread([2, 40, 20, 30], 1, n))) error stop 1

  call settle(results, n, length + 0)
  if (any(results /= [(i/2d0, i=1, n)])) error stop 2
  print '(a)', 'ok'
end program
