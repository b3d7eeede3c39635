! flags: -fopenmp
! devices: host sim cuda
! expect: pass
! Math, strings, allocation, recursion and each kind of variable that a kernel is given.
module tools
  implicit none
  type :: bag
    integer, allocatable :: items(:)
  end type
  type, abstract :: animal
  contains
    procedure(counting), deferred :: legs
  end type
  abstract interface
    integer function counting(a)
      import
      class(animal), intent(in) :: a
    end function
  end interface
  type, extends(animal) :: bird
  contains
    procedure :: legs => two
  end type
  type, extends(bird) :: stork
  contains
    procedure :: legs => one
  end type
contains
  integer function two(a)
    class(bird), intent(in) :: a
    two = 2
  end function
  integer function one(a)
    class(stork), intent(in) :: a
    one = 1
  end function
  recursive integer function factorial(n) result(f)
    integer, intent(in) :: n
    f = 1
    if (n > 1) f = n*factorial(n - 1)
  end function
  pure function functions(z) result(f)
    complex(8), intent(in) :: z
    complex(8) :: f(19)
    f = [sqrt(z), exp(z), log(z), z**z, sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z), asin(z), acos(z), atan(z), &
         asinh(z), acosh(z), atanh(z), cmplx(abs(z), erf(z%re), 8), cmplx(sqrt(cmplx(z)), kind=8), cmplx(gamma(z%im), mod(z%re, 0.3d0), 8)]
  end function
  subroutine optional_parts(out, text, extra, list)
    integer, intent(out) :: out
    character(*), intent(in) :: text
    integer, intent(in), optional :: extra, list(:)
    !$omp target map(from: out) firstprivate(text)
    out = index(text, 'ry') + len_trim(text) + scan(text, 'r', back=.true.)
    if (present(extra)) out = out + extra
    if (present(list)) out = out + sum(list)
    if (trim(text)//'!' /= 'ferry!') out = -1
    !$omp end target
  end subroutine
end module

program main
  use tools
  implicit none
  complex(8) :: z(4), f(19, 4)
  class(animal), allocatable :: pet, other
  type(bag) :: b
  integer :: i, out, big(100), results(3)
  integer, allocatable :: scratch(:)

  z = [(0.6d0, 0.7d0), (-1.5d0, 0.2d0), (-0.3d0, -2.5d0), (3d0, -0.4d0)]
  !$omp target teams distribute parallel do
  do i = 1, 4
    f(:, i) = functions(z(i))
  end do
  do i = 1, 4
    if (any(abs(f(:, i) - functions(z(i))) > [(1d-14, out = 1, 17), 1d-6, 1d-14]*abs(f(:, i)))) error stop 1
  end do

  call optional_parts(out, 'ferry  ')
  if (out /= 13) error stop 2
  big = [(i, i = 1, 100)]
  call optional_parts(out, 'ferry', 100, big(10:1:-3))
  if (out /= 135) error stop 3

  ! A firstprivate variable has the host's value, whatever the device has for it.
  b%items = [1, 2, 3]
  !$omp target data map(to: big)
  big(100) = 0
  !$omp target firstprivate(big, b) private(scratch) map(from: out)
  allocate (scratch(factorial(big(3))), source=2)
  b%items = [b%items, sum(scratch)]
  big(1) = 0
  out = sum(big) + sum(b%items)
  !$omp end target
  !$omp end target data
  if (out /= 4967 .or. big(1) /= 1 .or. size(b%items) /= 3) error stop 4

  allocate (stork :: pet)
  !$omp target map(to: pet) private(other) map(from: results)
  allocate (bird :: other)
  results = [pet%legs(), other%legs(), 0]
  select type (pet)
  class is (bird)
    results(3) = merge(3, 4, same_type_as(pet, other))
  end select
  !$omp end target
  if (any(results /= [1, 2, 4])) error stop 5
  print '(a)', 'ok'
end program
