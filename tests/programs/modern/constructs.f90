! BLOCK, ASSOCIATE, SELECT RANK, assumed type, and the locality of DO CONCURRENT.
program constructs
  use iso_c_binding
  implicit none
  integer, target :: a(0:3, 2)
  integer :: i, scratch, base, total, largest

  a = reshape([(i, i=1, 8)], shape(a))
  associate (whole => a, column => a(:, 2), before => a(:, 2) + 0)
    column = -column
    if (lbound(whole, 1) /= 0 .or. column(1) /= -5 .or. before(1) /= 5) stop 1
  end associate
  do i = 1, 3
    inner: block
      integer :: a(i)
      integer, allocatable :: fresh(:)
      if (allocated(fresh) .or. size(a) /= i) stop 2
      allocate (fresh(i))
      if (i > 0) exit inner
      stop 3
    end block inner
  end do
  if (summary(7) /= 7 .or. summary(a(1:, 1)) /= 9 .or. summary(a) /= -2) stop 4
  if (.not. c_associated(address_of(a), c_loc(a))) stop 5

  scratch = -1
  base = 10
  total = 1
  largest = 0
  do concurrent (integer :: k=1:6, k /= 6) local(scratch) local_init(base) reduce(+:total) reduce(max:largest)
    scratch = k*k
    base = base + scratch
    total = total + base
    largest = max(largest, scratch)
  end do
  if (scratch /= -1 .or. base /= 10 .or. total /= 106 .or. largest /= 25) stop 6
  print '(a)', 'ok'
contains
  integer function summary(x)
    integer, intent(in) :: x(..)
    select rank (x)
    rank (0)
      summary = x
    rank (1)
      summary = sum(x)
    rank default
      summary = -rank(x)
    end select
  end function
  type(c_ptr) function address_of(x)
    type(*), target, intent(in) :: x(..)
    address_of = c_loc(x)
  end function
end program
