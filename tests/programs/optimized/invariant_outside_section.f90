! flags: -fopenacc -march=native
! The device has only the end of the table. A branch that no trip takes names elements far from that.
program invariant_outside_section
  implicit none
  integer, parameter :: n = 37, last = 2*10**8
  integer(1), allocatable :: table(:)
  integer :: a(n) = 0, k
  allocate (table(last))
  table(last - 5:) = 1
  do k = 1, last, last/10
    call update(a, table, k)
  end do
  if (any(a /= 10)) error stop 1
  print *, 'ok'
contains
  subroutine update(a, table, k)
    integer :: a(n), k, i
    integer(1) :: table(last)
    !$acc parallel loop copy(a) copyin(table(last - 5:))
    do i = 1, n
      if (a(i) < 0) a(i) = table(k)
      if (a(i) >= 0) a(i) = a(i) + table(last)
    end do
  end subroutine
end program
