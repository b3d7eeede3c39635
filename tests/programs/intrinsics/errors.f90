! expect: compile-error
subroutine errors(sized, n)
  implicit none
  real :: sized(*), x, a(3), b(4), grid(2, 2)
  integer :: n
  logical :: truth
  x = sqrt(2) ! error: 'x' of 'sqrt' must be real or complex, not integer
  x = sin() ! error: 'sin' needs its argument 'x'
  x = cos(x, x) ! error: too many arguments
  x = abs(x=x) ! error: no argument named 'x'
  x = mod(x, 2) ! error: type and kind of 'a'
  x = real(n, n) ! error: must be a constant
  x = real(n, 3) ! error: not a kind of real
  x = dsqrt(x) ! error: must be real\(8\)
  a = max(a, b) ! error: has 4 elements
  a = sum(grid, 3) ! error: must be from 1 to 2
  n = size(sized) ! error: assumed-size
  n = ishft(n, 33) ! error: must be from -32 to 32
  grid = reshape(a, [2, 2]) ! error: the shape needs 4
  truth = allocated(a) ! error: allocatable
  call cpu_time(1.0) ! error: must be a variable
  n = huge(n) + 1 ! error: overflow
  n = 1 / 0 ! error: division by zero
  n = 2147483648 ! error: too big
  x = 1e39 ! error: overflow
  x = log(-1.0) ! error: not defined
end subroutine
