! expect: pass
! Loops stay right when one storage has two names, and when arrays are strided.
module overlap_state
  implicit none
  integer, allocatable :: chain(:)
  type :: holder
    integer, pointer :: from(:), to(:)
    integer, allocatable :: own(:)
  end type holder
contains
  pure integer function before(i)
    integer, intent(in) :: i
    before = chain(i - 1)
  end function before

  subroutine follow(to, from)
    integer, target :: to(:), from(:)
    integer :: i
    do i = 1, size(to)
      to(i) = from(i) + 1
    end do
  end subroutine follow

  subroutine twice(to, from)
    integer :: to(:), from(:), i
    do i = 1, size(to)
      to(i) = 2*from(i)
    end do
  end subroutine twice
end module overlap_state

program overlap
  use overlap_state
  implicit none
  integer, parameter :: n = 200
  integer, target :: a(0:n), running
  integer, pointer :: p(:), q(:), r
  integer :: e(0:n), f(n), i, ramp(0:n)
  equivalence (e(1), f(1))
  type(holder) :: h

  ramp = [(i, i=0, n)]
  a = 0
  p => a(1:)
  q => a(:n - 1)
  do i = 1, n
    p(i) = q(i) + 1
  end do
  if (any(a /= ramp)) error stop 1

  a = 0
  call follow(a(1:), a(:n - 1))
  if (any(a /= ramp)) error stop 2

  a = 0
  associate (shifted => a(1:))
    do i = 1, n
      shifted(i) = a(i - 1) + 1
    end do
  end associate
  if (any(a /= ramp)) error stop 3

  e = 0
  do i = 1, n
    f(i) = e(i - 1) + 1
  end do
  if (any(e /= ramp)) error stop 4

  allocate (chain(0:n), source=0)
  do i = 1, n
    chain(i) = before(i) + 1
  end do
  if (any(chain /= ramp)) error stop 5

  running = 0
  r => running
  do i = 1, n
    r = r + 1
    chain(i) = -running
  end do
  if (any(chain /= -ramp)) error stop 6

  a = 0
  h%to => p
  h%from => q
  allocate (h%own(n))
  do i = 1, n
    h%to(i) = h%from(i) + 1
    h%own(i) = a(i)
  end do
  if (any(h%own /= ramp(1:))) error stop 7

  call twice(chain(n:0:-2), ramp(:n/2))
  if (any(chain(n:0:-2) /= ramp(::2))) error stop 8
  print '(a)', 'ok'
end program overlap
