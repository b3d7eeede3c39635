! flags: -fopenacc
! devices: sim
! expect: pass
! Every thread of a kernel, and what it calls, uses the device's copy of a declared variable.
module resident
  implicit none
  integer, parameter :: n = 200000
  integer :: table(n) = 1, factor = 1
  !$acc declare copyin(table, factor)
contains
  pure integer function scaled(k)
    !$acc routine seq
    integer, intent(in) :: k
    scaled = factor*k
  end function scaled

  subroutine add_index(a)
    !$acc routine gang
    integer, intent(inout) :: a(n)
    integer :: i
    !$acc loop gang
    do i = 1, n
      a(i) = a(i) + i
    end do
  end subroutine add_index
end module resident

program device_copies
  use resident
  implicit none
  integer :: i

  factor = 3
  !$acc update device(factor)
  factor = -1
  !$acc parallel loop
  do i = 1, n
    table(i) = table(i) + factor
  end do
  !$acc parallel loop
  do i = 1, n
    table(i) = scaled(table(i))
  end do
  !$acc parallel num_gangs(5)
  call add_index(table)
  !$acc end parallel
  if (any(table /= 1)) error stop 1
  !$acc update self(table)
  do i = 1, n
    if (table(i) /= 12 + i) error stop 2
  end do
  print '(a)', 'ok'
end program device_copies
