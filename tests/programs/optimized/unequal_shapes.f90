! flags: -march=native
! Neighbouring assignments whose shapes do not conform each set their own left side.
program unequal_shapes
  implicit none
  integer :: x(100), y(100), z(100), i, n
  integer, allocatable :: list(:)

  n = 40 + command_argument_count()
  y = [(i, i = 1, 100)]
  call short_first(x(:n), y, z)
  if (any(x(:n) /= y(:n)) .or. any(z /= y + 1)) error stop 1
  x = 0
  call long_first(x(:n), y, z)
  if (any(x(:n) /= y(:n)) .or. any(x(n + 1:) /= 0) .or. any(z /= y + 2)) error stop 2

  allocate(list, source=y)
  z(:n) = list
  list = z(:n)
  if (size(list) /= n .or. any(list /= y(:n))) error stop 3
  print *, 'ok'
contains
  subroutine short_first(small, big, other)
    integer :: small(:), big(:), other(:)
    small = big
    other = big + 1
  end subroutine

  subroutine long_first(small, big, other)
    integer :: small(:), big(:), other(:)
    other = big + 2
    small = big
  end subroutine
end program
