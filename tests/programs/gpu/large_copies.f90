! flags: -fopenacc
! devices: sim cuda
! Arrays that are large enough for several threads to copy arrive whole, at any alignment.
program large_copies
  implicit none
  integer, parameter :: n = 3*2**20 + 77
  integer, allocatable :: a(:)
  integer :: i, round
  allocate (a(n))
  !$acc enter data create(a)
  do round = 1, 4
    do i = 1, n
      a(i) = i + round
    end do
    !$acc update device(a(round:))
    a = 0
    !$acc parallel loop present(a)
    do i = round, n, 100000
      a(i) = -a(i)
    end do
    !$acc update self(a(round:n - round))
    do i = round, n - round
      if (a(i) /= merge(-1, 1, mod(i - round, 100000) == 0)*(i + round)) error stop 1
    end do
    if (any(a(:round - 1) /= 0) .or. any(a(n - round + 1:) /= 0)) error stop 2
  end do
  print '(a)', 'ok'
end program
