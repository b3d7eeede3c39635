! flags: -fopenacc -stdpar
! An assumed-size array with no clause is mapped as far as the loops go.
module legacy
  implicit none
contains
  subroutine add_columns(m, n, a, flat, sums)
    integer :: m, n, a(m, *), flat(0:*), sums(*), i, j
    do concurrent (j = 1:n)
      sums(j) = 0
      do i = 1, m
        sums(j) = sums(j) + a(i, j) + flat((n - j)*m + i - 1)
      end do
    end do
  end subroutine
  subroutine shift(n, from, to)
    integer :: n, from(*), to(*), i
    !$acc parallel loop
    do i = 1, n
      to(i + 1) = from(i) + from(2*i)
    end do
  end subroutine
  subroutine clear_odd(n, x)
    integer :: n, x(*), i
    !$acc parallel loop
    do i = 1, n
      if (mod(i, 2) == 1) x(i) = 0
    end do
  end subroutine
end module

program assumed_size
  use legacy
  integer :: a(2, 3), flat(6), sums(3), to(4)
  a = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  flat = [100, 100, 200, 200, 300, 300]
  call add_columns(2, 3, a, flat, sums)
  if (any(sums /= [603, 407, 211])) error stop 1
  to = -1
  call shift(0, a, to)
  call shift(3, a, to)
  if (any(to /= [-1, 3, 6, 9])) error stop 2
  !$acc data copy(to)
  call clear_odd(4, to)
  !$acc end data
  if (any(to /= [0, 3, 0, 9])) error stop 3
  print '(a)', 'ok'
end program
