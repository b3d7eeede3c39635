! flags: -fopenacc
! devices: host
! Gangs that all run one assignment store only its final values, so they agree.
module row_sums
  implicit none
contains
  subroutine each_gang(totals, a, n)
    !$acc routine gang
    integer, intent(in) :: n
    real, intent(out) :: totals(n)
    real, intent(in) :: a(n, n)
    totals = sum(a, 2)
  end subroutine

  pure function sums(a) result(totals)
    !$acc routine seq
    real, intent(in) :: a(:, :)
    real :: totals(size(a, 1))
    integer :: j
    totals = 0
    do j = 1, size(a, 2)
      totals = totals + a(:, j)
    end do
  end function

  subroutine check(n)
    integer, intent(in) :: n
    real, allocatable :: a(:, :)
    real :: totals(n, 2)
    integer :: i
    allocate (a(n, n), source=1.0)
    !$acc parallel num_gangs(4)
    !$acc loop vector
    do i = 1, 2
      totals(:, i) = matmul(a, a(:, i))
    end do
    !$acc end parallel
    if (any(totals /= n)) error stop 1
    totals = 0
    !$acc parallel num_gangs(4)
    call each_gang(totals, a, n)
    !$acc end parallel
    if (any(totals(:, 1) /= n)) error stop 2
    !$acc parallel num_gangs(4)
    totals(:, 2) = sums(a)
    !$acc end parallel
    if (any(totals(:, 2) /= n)) error stop 3
  end subroutine
end module

program redundant_assignments
  use row_sums
  implicit none
  integer :: round
  do round = 1, 40
    call check(1500)
  end do
  print *, 'ok'
end program
