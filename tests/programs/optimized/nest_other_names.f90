! flags: -march=native
! Loops that use a variable without naming it: through an associate name, a pointer component or a host.
module other_names
  implicit none
  integer, parameter :: n = 100
  type box
    integer, pointer :: p
  end type
contains
  pure subroutine lessen(x)
    type(box), intent(inout) :: x
    x%p = x%p - 1
  end subroutine

  subroutine subscripts(a, b)
    real :: a(n), b(n)
    integer, target :: limit
    integer :: i, k
    type(box) :: x
    limit = n
    x%p => limit
    do i = 1, n
      b(i) = a(min(i, limit))
      call lessen(x)
    end do
    if (sum(b) /= 2550) error stop 1
    associate (other => k)
      do i = 1, n
        k = min(i, n)
        other = other/2 + 1
        b(i) = a(k)
      end do
    end associate
    if (sum(b) /= 2600) error stop 2
  end subroutine

  subroutine totals(a, b)
    real :: a(n), b(n), total
    integer :: i
    associate (so_far => total, index => i)
      total = 0
      do i = 1, n
        total = max(total, a(i))
        b(i) = so_far
      end do
      if (any(b /= a)) error stop 3
      total = 0
      do i = 1, n
        total = total + exp(a(i) - i)
        b(i) = so_far
      end do
      if (any(b /= a)) error stop 4
      total = 0
      do i = 1, n
        total = total + exp(a(i) - i)*index
      end do
      if (total /= 5050) error stop 5
    end associate
  end subroutine

  subroutine sweeps(g)
    real :: g(0:n, 0:n), trips(1), last
    integer :: i, j
    associate (so_far => trips, before => last)
      g = 0
      last = 0
      do j = 1, n
        do i = 1, n
          g(i, j) = min(g(i - 1, j), g(i, j - 1))*0 + before
          last = i + n*(j - 1)
        end do
      end do
      if (g(7, 3) /= 206) error stop 6
      trips = 0
      do j = 1, n
        do i = 1, n
          g(i, j) = min(g(i - 1, j), g(i, j - 1))*0 + so_far(1)
          trips(1) = trips(1) + 1
        end do
      end do
      if (g(7, 3) /= 206) error stop 7
    end associate
  end subroutine

  subroutine concurrent(a, b)
    real :: a(n), b(n), z, hosted, named
    integer :: i
    do concurrent(i=1:n)
      z = a(i)
      hosted = i
      do while (z*z > 1)
        z = z*0.5 - z*0.5
      end do
      b(i) = remembered()
    end do
    if (any(b /= a)) error stop 8
    associate (other => named)
      do concurrent(i=1:n)
        z = a(i)
        named = 2*i
        do while (z*z > 1)
          z = z*0.5 - z*0.5
        end do
        b(i) = other
      end do
    end associate
    if (any(b /= 2*a)) error stop 9
  contains
    pure real function remembered()
      remembered = hosted
    end function
  end subroutine
end module

use other_names
implicit none
real :: a(n), b(n), g(0:n, 0:n)
integer :: i
a = [(i, i=1, n)]
call subscripts(a, b)
call totals(a, b)
call sweeps(g)
call concurrent(a, b)
print *, 'ok'
end
