! A type with kind parameters can be extended, and has a final subroutine for each kind.
module samples
  implicit none
  integer :: finalized = 0
  type :: sample(k)
    integer, kind :: k = 4
    real(k) :: x = 1
  contains
    final :: drop_single, drop_double
  end type
  type, extends(sample) :: weighted
    real(k) :: weight = 2
  end type
contains
  subroutine drop_single(s)
    type(sample(4)), intent(inout) :: s
    finalized = finalized + kind(s%x)
  end subroutine
  subroutine drop_double(s)
    type(sample(8)), intent(inout) :: s
    finalized = finalized + kind(s%x)
  end subroutine
end module

program kind_parameters
  use samples
  implicit none
  type, extends(weighted) :: counted(n)
    integer, kind :: n
    integer(n) :: count = k + n
  end type
  type(weighted) :: w
  type(counted(8, n=2)) :: c
  class(sample(8)), allocatable :: any

  if (kind(w%weight) /= 4 .or. kind(c%x) /= 8 .or. kind(c%count) /= 2 .or. c%count /= 10 .or. c%k /= 8) stop 1
  allocate (any, source=c)
  select type (any)
  type is (weighted(8))
    stop 2
  class is (weighted(8))
    if (any%weight /= 2) stop 3
  class default
    stop 4
  end select
  deallocate (any)
  if (finalized /= 8) stop 5
  print '(a)', 'ok'
end program
