! flags: -fopenmp
! Atomic operations work on every type that a GPU can compute with, and on a thread's own variables.
program wide_atomics
  implicit none
  integer, parameter :: n = 300
  complex :: z(2)
  complex(8) :: w
  integer(16) :: count, seen(n), big(3)
  real(16) :: exact, copied
  real(8) :: x(2)
  real :: y
  integer :: i, own, owns(n)

  z = 0
  w = 0
  count = 2_16**64 - 100
  exact = 1/3._16
  !$omp target teams distribute parallel do map(w, count, exact, copied) private(own)
  do i = 1, n
    !$omp atomic
    z(mod(i, 2) + 1) = z(mod(i, 2) + 1) + cmplx(1, i)
    !$omp atomic
    w = w - (1, 2)
    !$omp atomic capture
    count = count + 1
    seen(i) = count
    !$omp end atomic
    !$omp atomic write
    copied = exact
    own = i
    call bump(own)
    owns(i) = own
  end do
  if (any(z /= [(150, 22650), (150, 22500)]) .or. w /= (-300, -600) .or. copied /= exact) error stop 1
  if (sum(seen - (count - n)) /= n*(n + 1)/2 .or. any(owns /= [(i + 1, i = 1, n)])) error stop 2

  big(1) = -(2_16**100 + 2_16**47 + 1)
  x(2) = -1.5d0*2d0**90
  !$omp target map(y)
  x(1) = real(big(1), 8)
  y = real(-big(1))
  big(2) = int(x(2), 16)
  big(3) = nint(y, 16)/floor(x(2)/2d0**89 + 0.5d0, 16)
  !$omp end target
  if (x(1) /= real(big(1), 8) .or. y /= 2.**100 .or. big(2) /= -3*2_16**89 .or. big(3) /= 2_16**100/(-3)) error stop 3
  print '(a)', 'ok'
contains
  subroutine bump(k)
    integer :: k
    !$omp atomic
    k = k + 1
  end subroutine
end program
