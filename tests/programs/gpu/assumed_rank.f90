! flags: -fopenacc
! A region sees the rank, bounds and data of an assumed-rank variable.
program assumed_rank
  implicit none
  real :: s, a(3, 2)
  real, allocatable :: b(:)
  integer :: told(3)
  s = 1
  a = 2
  allocate (b(-1:2), source=3.)
  call double(s)
  if (s /= 2 .or. any(told /= [0, 1, 0])) error stop 1
  call double(a, b)
  if (any(a /= 4) .or. any(told /= [2, 6, 4])) error stop 2
  call first(b)
  if (any(b /= [-1, 3, 3, 3])) error stop 3
  print '(a)', 'ok'
contains
  subroutine double(x, other)
    real :: x(..)
    real, optional :: other(..)
    !$acc serial copy(x)
    told = [rank(x), size(x), 0]
    if (present(other)) told(3) = size(other)
    select rank (x)
    rank (0)
      x = 2*x
    rank (2)
      x = 2*x
    end select
    !$acc end serial
  end subroutine

  subroutine first(x)
    real, allocatable :: x(..)
    !$acc serial
    select rank (x)
    rank (1)
      x(-1) = lbound(x, 1)
    end select
    !$acc end serial
  end subroutine
end program
