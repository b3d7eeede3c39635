! flags: -fopenacc
! devices: host sim
! expect: compile-error
! Clauses with wrong arguments, or that contradict each other.
subroutine clauses(a, b, n, x)
  implicit none
  integer :: a(10), b(*), n, i
  real :: x
  logical :: flag
  !$acc parallel loop if(n)   ! error: logical
  do i = 1, n
  end do
  !$acc parallel loop collapse(n)   ! error: constant
  do i = 1, n
  end do
  !$acc parallel loop seq gang   ! error: seq.*gang
  do i = 1, n
  end do
  !$acc parallel loop reduction(iand:x)   ! error: real
  do i = 1, n
  end do
  !$acc parallel loop reduction(+:flag)   ! error: logical
  do i = 1, n
  end do
  !$acc parallel private(n) firstprivate(n)   ! error: more than one
  !$acc end parallel
  !$acc enter data copyin(b)   ! error: assumed
  !$acc enter data attach(a)   ! error: pointer
  !$acc update   ! error: needs
end subroutine
