! flags: -fopenacc -fopenmp
! devices: host sim cuda
! expect: pass
! Kernels call finalizers, routines of each level and dummy procedures, and take addresses that are the device's already.
module routines
  implicit none
  type :: ticket
    integer :: worth = 5
  contains
    final :: redeem
  end type
  integer :: redeemed = 0
  !$acc declare copyin(redeemed)
contains
  subroutine redeem(t)
    type(ticket), intent(inout) :: t
    redeemed = redeemed + t%worth
  end subroutine

  subroutine use_ticket()
    type(ticket) :: t
    t%worth = t%worth + 1
  end subroutine

  subroutine count_up(a)
    !$acc routine gang
    integer, intent(inout) :: a(:)
    integer :: i
    !$acc loop gang
    do i = 1, size(a)
      a(i) = a(i) + i
    end do
  end subroutine

  integer function from_table(i)
    integer, value :: i
    integer :: saved(3) = [1, 2, 4]
    integer, parameter :: constant(3) = [8, 16, 32]
    from_table = saved(i) + constant(i)
  end function

  integer function applied(f, i)
    procedure(from_table) :: f
    integer, intent(in) :: i
    applied = f(i)
  end function

  subroutine negate(a, n)
    integer, intent(in) :: n
    integer, intent(inout) :: a(n)
    integer :: i
    !$acc parallel loop deviceptr(a)
    do i = 1, n
      a(i) = -a(i)
    end do
  end subroutine
end module

program main
  use, intrinsic :: iso_c_binding
  use routines
  implicit none
  integer, target :: a(100)
  integer, pointer :: view(:)
  integer :: i
  type(c_ptr) :: address

  !$acc serial
  call use_ticket()
  !$acc end serial
  !$acc update self(redeemed)
  if (redeemed /= 6) error stop 1

  a = 0
  !$acc data copy(a)
  !$acc parallel num_gangs(7)
  call count_up(a)
  !$acc end parallel
  !$acc parallel
  call count_up(a)
  !$acc end parallel
  !$acc host_data use_device(a)
  call negate(a, size(a))
  !$acc end host_data
  !$acc end data
  if (any(a /= [(-2*i, i = 1, 100)])) error stop 2

  !$omp target data map(a) use_device_addr(a)
  address = c_loc(a)
  !$omp target is_device_ptr(address) private(view)
  call c_f_pointer(address, view, [100])
  view = 9
  !$omp end target
  !$omp target has_device_addr(a)
  !$omp taskloop
  do i = 1, 3
    a(i) = applied(from_table, i)
  end do
  !$omp end target
  !$omp end target data
  if (any(a(:4) /= [9, 18, 36, 9])) error stop 3
  print '(a)', 'ok'
end program
