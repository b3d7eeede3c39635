! flags: -fopenacc
! devices: host sim cuda
! expect: pass
! A procedure that device code calls reaches the device's copies of its host's variables, and of its module's.
module settings
  implicit none
  real :: gain = 2
  real, allocatable :: table(:)
  integer :: hits(4)
  !$acc declare link(hits)
contains
  real function scaled(i)
    integer, intent(in) :: i
    !$acc routine seq
    scaled = gain*table(i)
    hits(i) = i
  end function
end module

program main
  use settings
  implicit none
  real :: out(4), offset
  integer :: i
  allocate (table(0:4), source=[0., 1., 2., 3., 4.])
  offset = 0.5
  !$acc data copyin(table) copyout(hits)
  !$acc parallel loop
  do i = 1, 4
    call store(i)
  end do
  !$acc end data
  if (any(out /= [2.5, 4.5, 6.5, 8.5]) .or. any(hits /= [1, 2, 3, 4])) error stop 1
  call host(out(::2), 2)
  if (any(out /= [5.5, 4.5, 10.5, 8.5])) error stop 2
  !$acc data copy(out)
  call old_style(out)
  !$acc end data
  if (out(4) /= 0) error stop 3
  print '(a)', 'ok'
contains
  subroutine store(k)
    integer, value :: k
    out(k) = scaled(k) + offset
  end subroutine
end program

subroutine host(a, n)
  implicit none
  integer, intent(in) :: n
  real :: a(n)
  integer :: i
  !$acc parallel loop copy(a)
  do i = 1, n
    a(i) = a(i) + shifted(i)
  end do
contains
  pure integer function shifted(k)
    integer, intent(in) :: k
    shifted = k + n
  end function
end subroutine

subroutine old_style(a)
  real :: a(*)
  !$acc serial
  call clear(4)
  !$acc end serial
contains
  subroutine clear(k)
    a(k) = 0
  end subroutine
end subroutine
