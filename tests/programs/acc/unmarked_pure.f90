! flags: -fopenacc
! devices: host
! Procedures that are not marked pure keep their effects, and those without any do not hinder a loop.
module helpers
  implicit none
  integer, parameter :: n = 50000
  integer :: calls = 0, a(0:n)
contains
  integer function twice(x)
    integer :: x
    twice = 2*x
  end function

  integer function counted(x)
    integer :: x
    calls = calls + 1
    counted = twice(x) + calls
  end function

  integer function remembered()
    integer, save :: last = 0
    last = last + 1
    remembered = last
  end function

  integer function advanced(x)
    integer :: x
    call advance(x)
    advanced = x
  end function

  subroutine advance(x)
    integer :: x
    x = x + 1
  end subroutine

  integer function thrice(x)
    integer :: x
    thrice = 3*x
  end function

  integer function previous(i)
    integer :: i
    previous = a(i - 1)
  end function
end module

program unmarked_pure
  use helpers
  implicit none
  integer :: i, j, seed, b(100, 300), c(3, 4)
  procedure(thrice), pointer :: chosen

  seed = 0
  a = 0
  !$acc kernels
  do i = 1, n
    a(i) = twice(i)
  end do
  do i = 1, n
    a(i) = counted(a(i))
  end do
  do i = 1, n
    a(i) = a(i) + remembered()
  end do
  do i = 1, n
    a(i) = a(i) + advanced(seed)
  end do
  do i = 1, n
    a(i) = merge(previous(i) + 1, -n, a(i) == 7*i)
  end do
  !$acc end kernels
  if (a(n) /= n .or. calls /= n .or. seed /= n) error stop 1

  ! Only the interface is that of a procedure without effects.
  chosen => counted
  do i = 1, n
    a(i) = calls
    j = chosen(0)
  end do
  if (a(n) /= 2*n - 1) error stop 4
  calls = n

  ! A collapsed nest in the wrong order for memory, and planes of one array.
  !$acc parallel loop collapse(2)
  do i = 1, 100
    do j = 300, 1, -1
      b(i, j) = twice(i) + 1000*j
    end do
  end do
  if (any(b /= reshape([((2*i + 1000*j, i=1, 100), j=1, 300)], shape(b)))) error stop 2
  c = b(:3, :4)
  i = calls/n
  j = 3*i
  c(i, :) = c(j, :) + c(i, :)
  c(j, 2:) = c(seed/n*3, :3)
  if (any(c(1, :) /= b(1, :4) + b(3, :4)) .or. any(c(3, 2:) /= b(3, :3))) error stop 3
  print '(a)', 'ok'
end program
