! flags: -fopenacc -O3 -march=native
! devices: host sim
! A gang's iterations meet in its own array, at a subscript that only looks as if it followed the index.
module tallies
  implicit none
contains
  subroutine tally(total, a, shift, n)
    !$acc routine gang
    integer :: n, total, a(n), shift(n), i, j
    real :: own(65)
    own = 0
    !$acc loop gang
    do i = 1, n
      own(i + shift(i)) = own(i + shift(i)) + sqrt(4.0 * a(i)) / (1 + a(i)) * sqrt(1.0 / a(i))
    end do
    !$acc loop gang
    do i = 1, n
      j = shift(i)
      own(i + j) = own(i + j) + sqrt(16.0 * a(i)) / (1 + a(i)) * sqrt(1.0 / a(i))
    end do
    j = nint(sum(own))
    !$acc atomic
    total = total + j
  end subroutine
end module

program gang_array_shifted
  use tallies
  implicit none
  integer :: a(64), shift(64), total, i
  a = 1
  total = 0
  shift = [(mod(i, 2), i = 1, 64)]
  !$acc parallel num_gangs(2) copy(total)
  call tally(total, a, shift, 64)
  !$acc end parallel
  if (total /= 3 * 64) error stop 1
  print '(a)', 'ok'
end program
