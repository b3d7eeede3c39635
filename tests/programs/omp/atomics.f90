! flags: -fopenmp
! devices: host sim
! expect: pass
! Atomic compare, with and without capture, and critical sections.
program main
  implicit none
  integer, parameter :: n = 20000
  integer :: i, top, owner, winners, seen, total, x
  real :: low
  logical :: won
  top = 0; low = 1e9; owner = 0; winners = 0; total = 0
  !$omp parallel do num_threads(4) private(seen, won)
  do i = 1, n
    !$omp atomic compare
    if (top < i) top = i
    !$omp atomic compare seq_cst
    if (low > real(i)) then
      low = real(i)
    end if
    !$omp atomic compare capture
    seen = owner
    if (owner == 0) owner = i
    !$omp end atomic
    if (seen == 0) then
      !$omp atomic update relaxed
      winners = winners + 1
    end if
    !$omp critical (sum)
    total = total + 1
    !$omp end critical (sum)
  end do
  if (top /= n .or. low /= 1 .or. winners /= 1 .or. total /= n) error stop 1
  x = 3; seen = -1
  !$omp atomic compare capture
  if (x == 4) then
    x = 5
  else
    seen = x
  end if
  !$omp end atomic
  if (x /= 3 .or. seen /= 3) error stop 2
  !$omp atomic capture acq_rel
  x = ieor(x, 1)
  seen = x
  !$omp end atomic
  !$omp atomic write release
  x = seen + 5
  !$omp atomic read acquire
  seen = x
  if (seen /= 7) error stop 3
  print '(a)', 'ok'
end program
