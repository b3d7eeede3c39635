! flags: -O3 -fcray-pointer
! Cray pointees that are declared with one element may still overlap further on.
program pointees_overlap
  implicit none
  real(8), target :: store(200)
  real(8) :: a(1), b(1)
  pointer (at_a, a), (at_b, b)
  integer, volatile :: length = 90
  integer :: i, n
  n = length
  store = [(i, i=1, 200)]
  at_a = loc(store(10))
  at_b = loc(store(5))
  a(1:n) = b(1:n) + 1
  if (any(store(10:99) /= [(i, i=6, 95)])) error stop 1
  print '(a)', 'ok'
end program
