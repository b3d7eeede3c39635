! flags: -fopenacc
! A reduction on a derived type acts on each component.
program record_reductions
  implicit none
  type :: point
    real :: x(2) = 1
  end type
  type :: summary
    integer :: count = 1
    type(point) :: corners(0:1)
  end type
  type(summary) :: total, peak
  integer :: i, round
  do round = 1, 2
    associate (n => 1000)
      !$acc parallel loop reduction(+: total) reduction(max: peak)
      do i = 1, n
        total%count = total%count + 1
        total%corners(mod(i, 2))%x = total%corners(mod(i, 2))%x + [1, 2]
        peak%count = max(peak%count, i)
      end do
    end associate
  end do
  !$acc serial reduction(+: total)
  total%count = total%count + 1
  !$acc end serial
  if (total%count /= 2002 .or. any(total%corners(1)%x /= [1001, 2001])) error stop 1
  if (peak%count /= 1000 .or. any(peak%corners(0)%x /= 1)) error stop 2
  print '(a)', 'ok'
end program
