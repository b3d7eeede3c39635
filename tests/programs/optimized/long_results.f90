! flags: -fopenmp -march=native
! Results too long for any cache, which some machines write straight to memory. They start and end anywhere in a line.
module long_vectors
  implicit none
contains
  subroutine add(a, b, c)
    real(8), intent(out) :: a(:)
    real(8), intent(in) :: b(:), c(:)
    a = b + 2*c
  end subroutine

  ! These may be one array.
  subroutine next(to, from)
    real(8), pointer, intent(in) :: to(:), from(:)
    integer :: i
    !$omp simd
    do i = 1, size(to)
      to(i) = from(i) + 1
    end do
  end subroutine
end module

program long_results
  use long_vectors
  implicit none
  integer, parameter :: least = 4*1024*1024
  real(8), allocatable, target :: a(:), b(:), c(:)
  real(8), allocatable :: grid(:, :), ones(:, :)
  complex(4), allocatable :: z(:)
  real(8) :: last
  integer :: i, n, first

  n = 2*least + 77
  allocate (a(n), b(n), c(n), z(n))
  do i = 1, n
    b(i) = i
    c(i) = mod(i, 13)
  end do
  do first = 2, 9, 7
    a = -1
    call add(a(first:n - 3), b(first:n - 3), c(first:n - 3))
    if (any(a(first:n - 3) /= b(first:n - 3) + 2*c(first:n - 3)) .or. a(first - 1) /= -1 .or. a(n - 2) /= -1) error stop 1
  end do
  a = -1
  call add(a(::2), b(::2), c(::2))
  if (any(a(::2) /= b(::2) + 2*c(::2)) .or. any(a(2::2) /= -1)) error stop 2

  do i = 3, n
    last = b(i - 1) + b(i)
    z(i) = cmplx(last - 2*b(i), c(i), 4)
  end do
  if (i /= n + 1 .or. last /= 2*n - 1 .or. any(z(3:) /= cmplx(-1, c(3:), 4))) error stop 3

  !$omp parallel do num_threads(2)
  do i = 1, n
    a(i) = b(i) - c(i)
  end do
  if (any(a /= b - c)) error stop 4
  call next(a(2:), a(2:))
  if (any(a(2:) /= b(2:) - c(2:) + 1)) error stop 5

  deallocate (a, b, c, z)
  allocate (ones(1025, 4101), source=1d0)
  ones(5, :) = 2
  grid = 3*ones + ones
  if (any(grid /= 4*ones)) error stop 6
  print *, 'ok'
end program
