! flags: -fopenacc
! A gang runs its iterations in order, so they may share what is the gang's own.
module columns
  implicit none
contains
  subroutine flip(n, nk, a, b)
    !$acc routine gang
    integer, value :: n, nk
    integer :: a(n, nk), b(n, nk), w(nk), i, k
    !$acc loop gang
    do i = 1, n
      do k = 1, nk
        w(k) = a(i, k)
      end do
      do k = 1, nk
        b(i, k) = w(nk + 1 - k) + a(i, k)
      end do
    end do
  end subroutine

  subroutine bump(n, x)
    !$acc routine gang(dim:1)
    integer :: n, x(n), i
    !$acc loop gang(dim:1)
    do i = 1, n
      x(i) = x(i) + 1
    end do
  end subroutine
end module

program ordered_gangs
  use columns
  implicit none
  integer, parameter :: n = 500, nk = 40
  integer :: a(n, nk), b(n, nk), w(nk), x(n), before(n), i, k

  a = reshape([(mod(i, 97), i=1, n*nk)], [n, nk])
  !$acc parallel
  call flip(n, nk, a, b)
  !$acc end parallel
  if (any(b /= a + a(:, nk:1:-1))) error stop 1

  !$acc parallel private(w)
  associate (u => w)
    !$acc loop gang
    do i = 1, n
      do k = 1, nk
        u(k) = a(i, k)
      end do
      do k = 1, nk
        b(i, k) = u(nk + 1 - k) - a(i, k)
      end do
    end do
  end associate
  !$acc end parallel
  if (any(b /= a(:, nk:1:-1) - a)) error stop 2

  b = 0
  !$acc parallel loop gang(dim:2) num_gangs(2, 2)
  do k = 1, nk
    call bump(n, b(:, k))
  end do
  if (any(b /= 1)) error stop 3

  before = [(i - 1, i=1, n)]
  x = 1
  !$acc serial loop
  do i = 2, n
    x(i) = x(before(i)) + 1
  end do
  if (x(n) /= n) error stop 4
  x = 1
  !$acc parallel loop gang vector num_gangs(1) vector_length(1)
  do i = 2, n
    x(i) = x(before(i)) + 1
  end do
  if (x(n) /= n) error stop 5
  print '(a)', 'ok'
end program
