! flags: -ftrapv -march=native
! A subscript or a condition that would overflow does not stop a loop that never comes to it.
program unreached_overflow
  implicit none
  integer, volatile :: n = 37, k = huge(1)
  real :: a(37) = 1, b(37) = 2
  call update(n, k, a, b)
  if (any(a /= 2)) error stop 1
  print *, 'ok'
contains
  subroutine update(n, k, a, b)
    integer :: n, k, i
    real :: a(n), b(n)
    do i = 1, n
      if (a(i) < 0) a(i) = b(k + 1)
      if (a(i) < -1) then
        if (2*k > 5) a(i) = b(i)
      end if
      a(i) = a(i) + 1
    end do
  end subroutine
end program
