! flags: -fopenmp
! Array syntax, intrinsics, automatic arrays and type-bound calls inside a region.
module shapes
  implicit none
  type :: polygon
    real, allocatable :: sides(:)
  contains
    procedure :: measure
  end type
  type, extends(polygon) :: prism
  contains
    procedure :: measure => edges
  end type
  type :: holder
    class(polygon), allocatable :: shape
  end type
contains
  real function measure(p)
    class(polygon), intent(in) :: p
    real :: turned(size(p%sides))
    !$omp declare target
    turned = cshift(p%sides, 1)
    measure = sum(turned, mask=turned > 0)
  end function
  real function edges(p)
    class(prism), intent(in) :: p
    !$omp declare target
    edges = 2*p%polygon%measure() + size(p%sides)
  end function
end module

program ordinary_fortran
  use shapes
  implicit none
  type(holder) :: things(2)
  real :: got(2)
  integer :: i
  things(1)%shape = polygon([3., 4., 5.])
  things(2)%shape = prism([1., 1., 1., 1.])
  !$omp target teams loop
  do i = 1, 2
    got(i) = things(i)%shape%measure()
  end do
  if (any(got /= [12, 12])) error stop 1
  print '(a)', 'ok'
end program
