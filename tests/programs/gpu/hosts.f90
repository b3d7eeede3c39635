! flags: -fopenacc
! Internal procedures reach the right instance of a recursive host, and a host's variable of assumed rank.
module hosts
  implicit none
  abstract interface
    integer function getter()
    end function
  end interface
contains
  recursive integer function digits_of(n, outer) result(total)
    !$acc routine seq
    integer, value :: n
    procedure(getter) :: outer
    total = 0
    if (n > 0) total = digits_of(n - 1, own)
    total = total + own() + outer()
  contains
    integer function own()
      own = outer() + twice()
    end function
    integer function twice()
      twice = 2*n
    end function
  end function

  integer function one()
    !$acc routine seq
    one = 1
  end function

  subroutine double(x)
    integer :: x(..), i
    !$acc parallel loop
    do i = 1, 3
      call column(i)
    end do
  contains
    subroutine column(j)
      integer, value :: j
      select rank (x)
      rank (2)
        x(:, j) = 2*x(:, j) + size(x)
      end select
    end subroutine
  end subroutine
end module

program main
  use hosts
  implicit none
  integer :: got(4), x(2, 3), i
  !$acc parallel loop copyout(got)
  do i = 1, 4
    got(i) = digits_of(i, one)
  end do
  if (any(got /= [(digits_of(i, one), i=1, 4)]) .or. got(1) /= 10) error stop 1
  x = reshape([(i, i=1, 6)], [2, 3])
  call double(x)
  if (any([x] /= [(2*i + 6, i=1, 6)])) error stop 2
  print *, 'ok'
end program
