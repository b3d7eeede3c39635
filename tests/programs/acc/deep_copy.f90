! flags: -fopenacc -facc-deep-copy
! devices: sim
! expect: pass
! Under -facc-deep-copy a clause on a record takes its allocatable components along.
program main
  implicit none
  type :: box
    integer, allocatable :: x(:)
  end type
  type(box) :: b
  b%x = [1, 2]
  !$acc data copy(b)
  !$acc serial
  b%x(1) = 7
  !$acc end serial
  if (b%x(1) /= 1) error stop 1
  !$acc end data
  if (b%x(1) /= 7) error stop 2
  print '(a)', 'ok'
end program
