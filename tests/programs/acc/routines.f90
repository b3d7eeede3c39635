! flags: -fopenacc
! devices: host sim
! expect: pass
! Routines of each level run inside regions, and a gang routine shares its loop among the callers.
module work
  implicit none
contains
  pure integer function twice(k)
    !$acc routine seq
    integer, intent(in) :: k
    twice = 2*k
  end function
  subroutine row_sum(row, total)
    !$acc routine vector
    integer, intent(in) :: row(:)
    integer, intent(out) :: total
    integer :: i
    total = 0
    !$acc loop vector reduction(+:total)
    do i = 1, size(row)
      total = total + twice(row(i))
    end do
  end subroutine
  subroutine bump(a)
    !$acc routine gang
    integer, intent(inout) :: a(:, :)
    integer :: j
    !$acc loop gang
    do j = 1, size(a, 2)
      a(:, j) = a(:, j) + j
    end do
  end subroutine
end module
program main
  use work
  implicit none
  integer :: a(100, 400), sums(400), j
  integer, external :: thrice
  !$acc routine(thrice) seq
  a = 0
  !$acc parallel
  call bump(a)
  !$acc end parallel
  call bump(a)
  !$acc parallel loop gang
  do j = 1, 400
    call row_sum(a(:, j), sums(j))
    sums(j) = thrice(sums(j))
  end do
  if (any(sums /= [(1200*j, j = 1, 400)])) error stop 1
  print '(a)', 'ok'
end program
integer function thrice(k)
  !$acc routine seq
  integer, intent(in) :: k
  thrice = 3*k
end function
