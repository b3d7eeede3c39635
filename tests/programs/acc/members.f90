! flags: -fopenacc
! devices: sim
! expect: pass
! Members are attached by their clauses and by attach, and the record follows implicitly.
program main
  implicit none
  type :: view
    integer :: scale
    integer, allocatable :: own(:)
    integer, pointer :: other(:)
  end type
  type(view) :: v
  integer, target :: store(4)
  integer :: i
  store = 1
  v%scale = 3
  v%own = [1, 2, 3, 4]
  v%other => store
  !$acc enter data copyin(v, store)
  !$acc enter data attach(v%other)
  !$acc parallel loop copyin(v%own)
  do i = 1, 4
    v%other(i) = v%scale*v%own(i)
  end do
  if (any(store /= 1)) error stop 1
  !$acc exit data detach(v%other)
  !$acc exit data delete(v) copyout(store)
  if (any(store /= [3, 6, 9, 12])) error stop 2
  print '(a)', 'ok'
end program
