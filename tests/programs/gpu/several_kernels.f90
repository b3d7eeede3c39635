! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! A kernels construct is a series of kernels, with its serial parts and its temporaries between them.
program main
  implicit none
  integer, parameter :: n = 300
  real, allocatable :: a(:), b(:, :)
  real :: total
  integer :: i
  a = [(i, i = 1, n)]
  allocate (b(0:n, 2), source=0.0)
  call work(a, b(::2, :), total, 3)
  if (total /= 45150 .or. a(1) /= n + 6 .or. a(n) /= 7) error stop 1
  if (b(2, 1) /= 45150 + n - 1 .or. any(b(1::2, :) /= 0) .or. any(b(:, 2) /= 0)) error stop 2
  a = 0
  call branch(a, 1)
  if (any(a /= 11)) error stop 3
  call branch(a, 2)
  if (any(a /= 120)) error stop 4
  call repoint(a)
  if (any(a(::2) /= 6) .or. any(a(2::2) /= 120)) error stop 5
  print '(a)', 'ok'
contains
  ! Later kernels see what an earlier one has pointed at or allocated.
  subroutine repoint(a)
    real, intent(inout), target :: a(:)
    real, pointer :: odd(:)
    real, allocatable :: copy(:)
    odd => null()
    !$acc kernels
    odd => a(::2)
    odd = 5
    copy = odd + 1
    odd = copy
    deallocate (copy)
    !$acc end kernels
  end subroutine

  ! The second condition is settled before its own kernel changes it.
  subroutine branch(a, way)
    real, intent(inout) :: a(:)
    integer, intent(in) :: way
    !$acc kernels
    if (way == 1) then
      a = a + 1
      if (a(1) == 1) then
        a = a + 4
        a = a + 6
      else
        a = -1
      end if
    else
      a = 10*a + 10
    end if
    !$acc end kernels
  end subroutine

  subroutine work(a, b, total, steps)
    real, intent(inout) :: a(:), b(:, :)
    real, intent(out) :: total
    integer, intent(in) :: steps
    integer :: i, step
    !$acc kernels
    a = a(size(a):1:-1)
    total = sum(a)
    do i = 1, size(b, 1)
      b(i, 1) = total + a(i)
    end do
    do step = 1, steps
      a = a + step
    end do
    !$acc end kernels
  end subroutine
end program
