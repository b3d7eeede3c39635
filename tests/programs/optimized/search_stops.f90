! flags: -march=native
! A search divides by no integer that lies past its hit.
program search_stops
  implicit none
  integer, volatile :: n = 100
  integer, allocatable :: a(:)

  allocate (a(n), source=30)
  a(3) = 1
  a(5) = 0
  if (.not. any(100/a > 60) .or. all(100/a < 60)) error stop 1
  if (findloc(100/a, 100, 1) /= 3 .or. findloc(100/a(n:1:-1), 100, 1, back=.true.) /= n - 2) error stop 2
  if (findloc(mod(100, a), 0, 1) /= 3 .or. findloc(modulo(100, a), 0, 1) /= 3) error stop 3
  if (.not. any(sqrt(real(100/a)) > 9) .or. .not. any(a**(-a(1)) > 0)) error stop 4
  print *, 'ok'
end program
