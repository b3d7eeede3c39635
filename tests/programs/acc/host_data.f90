! flags: -fopenacc
! devices: sim
! expect: pass
! host_data hands out device addresses, which deviceptr takes as they are.
program main
  implicit none
  type :: box
    integer, allocatable :: x(:)
  end type
  type(box) :: b
  integer :: a(4), loose(4)
  a = 1; loose = 1
  b%x = [1, 2, 3, 4]
  !$acc data copy(a, b%x)
  !$acc host_data use_device(a, b%x, loose) if_present
  call triple(a)
  call triple(b%x)
  loose(1) = 2
  !$acc end host_data
  if (any(a /= 1) .or. b%x(4) /= 4 .or. loose(1) /= 2) error stop 1
  !$acc end data
  if (any(a /= 3) .or. any(b%x /= [3, 6, 9, 12])) error stop 2
  print '(a)', 'ok'
contains
  subroutine triple(x)
    integer :: x(4), i
    !$acc parallel loop deviceptr(x)
    do i = 1, 4
      x(i) = 3*x(i)
    end do
  end subroutine
end program
