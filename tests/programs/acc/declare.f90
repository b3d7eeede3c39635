! flags: -fopenacc
! devices: sim
! expect: pass
! Declared variables live on the device as long as on the host.
module state
  implicit none
  integer :: offset = 5, untouched(2)
  integer, allocatable :: table(:)
  !$acc declare copyin(offset) create(table) device_resident(untouched)
contains
  integer function entry(k)
    !$acc routine seq
    integer, intent(in) :: k
    entry = -1
    if (allocated(table)) entry = table(k) + offset
  end function
  subroutine double(x)
    integer, intent(inout) :: x(3)
    integer :: scratch(3)
    integer, save :: calls = 0
    !$acc declare copy(x) create(scratch) copyin(calls)
    x = -1
    !$acc serial default(none)
    calls = calls + 1
    scratch = x
    x = 2*scratch + calls
    !$acc end serial
    if (calls /= 0) error stop 1
  end subroutine
end module
program main
  use state
  implicit none
  integer :: got(2), x(3)
  allocate(table(2))
  table(:) = [10, 20]
  offset = 7
  !$acc update device(table)
  !$acc serial
  got(1) = entry(2)
  !$acc end serial
  deallocate(table)
  !$acc serial
  got(2) = entry(2)
  !$acc end serial
  if (any(got /= [25, -1])) error stop 2
  x = [1, 2, 3]
  call double(x)
  call double(x)
  if (any(x /= [8, 12, 16])) error stop 3
  print '(a)', 'ok'
end program
