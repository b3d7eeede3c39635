! flags: -fopenacc
! devices: host sim
! expect: pass
! Atomic reads, writes, updates and captures lose nothing.
program main
  implicit none
  integer, parameter :: n = 50000
  integer :: i, counts(0:6), next, ticket, top, flip, last, seen
  integer, allocatable :: taken(:)
  real(8) :: total
  logical :: odd
  allocate(taken(2*n), source=0)
  counts = 0; next = 0; top = 0; total = 0; flip = 3; odd = .false.; last = 0
  !$acc parallel loop copy(next, top, total, flip, odd, last) private(ticket)
  do i = 1, n
    !$acc atomic
    counts(mod(i, 7)) = counts(mod(i, 7)) + 1
    !$acc atomic update
    total = 0.5 + total
    !$acc atomic update
    top = max(top, i, 3)
    !$acc atomic
    flip = 10 - flip
    !$acc atomic
    odd = odd .neqv. i > 1
    !$acc atomic capture
    next = next + 1
    ticket = next
    !$acc end atomic
    taken(ticket) = taken(ticket) + 1
    !$acc atomic capture
    ticket = next
    next = next + 1
    !$acc end atomic
    taken(ticket + 1) = taken(ticket + 1) + 1
    !$acc atomic write
    last = 9
  end do
  if (sum(counts) /= n .or. total /= n/2 .or. top /= n .or. flip /= 3 .or. .not. odd) error stop 1
  if (any(taken /= 1) .or. last /= 9) error stop 2
  !$acc serial copy(last, top) copyout(seen, total)
  !$acc atomic capture
  seen = last
  last = 4
  !$acc end atomic
  !$acc atomic read
  total = last
  !$acc atomic
  top = top*1.5
  !$acc end serial
  if (seen /= 9 .or. total /= 4 .or. top /= 3*n/2) error stop 3
  print '(a)', 'ok'
end program
