! flags: -fopenacc -fopenmp
! What the standards forbid, but other compilers take and programs rely on.
program tolerated
  use openacc
  implicit none
  integer, parameter :: weights(3) = [1, 2, 3]
  type holder
    integer, pointer :: p(:)
  end type
  type(holder) :: h
  integer :: a(3), i, n, total
  n = 3
  total = 0
  !$acc parallel loop gang gang default(none) copyin(weights(1:3)) private(i, total) reduction(+:total)
  do i = 1, n ! warning: 'n' needs a data clause
    total = total + weights(i)
  end do
  !$acc end loop
  if (total /= 6) error stop 1

  call leave_early(a)
  !$acc wait(1)
  if (any(a /= 7)) error stop 2
  !$acc kernels copy(a)
  a = a + 1
  !$acc end kernels
  if (any(a /= 8)) error stop 3

  allocate (h%p(3), source=5)
  do i = 1, 2
    !$omp target data map(h%p) use_device_ptr(h%p)
    call double_on_device(h%p)
    if (i == 1) cycle ! warning: branches out
    call double_on_device(h%p)
    !$omp end target data
  end do
  if (any(h%p /= 40)) error stop 4
  print '(a)', 'ok'
contains
  subroutine leave_early(a)
    integer :: a(3)
    !$acc data copyout(a) async(1)
    !$acc kernels async(1)
    a = 7
    !$acc end kernels
    if (n > 0) return ! warning: branches out
    error stop 5
    !$acc end data
  end subroutine
  subroutine double_on_device(x)
    integer :: x(3)
    !$omp target has_device_addr(x)
    x = 2*x
    !$omp end target
  end subroutine
end program
