! expect: pass
#ifndef SELF
#define SELF "reduction.F90"
#include "twice.inc"
#else
integer, INPUT :: a(2, 3) = reshape([3, 1, 4, 1, 5, 5], [2, 3]), v(0:4) = [2, 7, 1, 7, 1], none(0) = 0, second = 2
real(8), INPUT :: x(2, 2) = reshape([3, 4, 5, 12], [2, 2])
complex, INPUT :: z(2) = [(1, 2), (3, -1)]
logical, INPUT :: m(2, 3) = reshape([.true., .false., .true., .true., .false., .false.], [2, 3]), no = .false.
character(2), INPUT :: words(3) = ['pq', 'ab', 'z ']

ASSERT(sum(a) == 19 .and. all(sum(a, 1) == [4, 5, 10]) .and. all(sum(a, second) == [12, 7]) .and. sum(v, 1) == 18 .and. sum(z) == (4, 1))
ASSERT(sum(a, m) == 8 .and. all(sum(a, 2, m) == [7, 1]) .and. sum(a, mask=no) == 0 .and. sum(none) == 0 .and. sum(v(4:0:-2)) == 4)
ASSERT(product(a) == 300 .and. all(product(a, dim=1, mask=m) == [3, 4, 1]) .and. product(none) == 1 .and. product(z) == (5, 5))
ASSERT(all(sum(a(:, 3:2), 2) == [0, 0]) .and. size(sum(a(:, 3:2), 1)) == 0)
ASSERT(maxval(a) == 5 .and. minval(a) == 1 .and. all(maxval(a, 2, m) == [4, 1]) .and. all(minval(x, 1) == [3, 5]))
ASSERT(maxval(none) == -huge(0) - 1 .and. minval(none) == huge(0) .and. maxval(x, no) == -huge(x) .and. minval(x, x < 0) == huge(x))
ASSERT(maxval(words) == 'z' .and. minval(words) == 'ab' .and. maxval(words, no) == repeat(char(0), 2))
ASSERT(iall(v(1:3:2)) == 7 .and. iany(a) == 7 .and. iparity(v) == 2 .and. iall(none) == -1 .and. all(iany(a, 1, m) == [3, 5, 0]))
ASSERT(any(m) .and. .not. all(m) .and. all(none > 0) .and. .not. any(none > 0) .and. parity(m))
ASSERT(all(all(m, 1) .eqv. [.false., .true., .false.]) .and. all(any(m, second)) .and. all(parity(m, 2) .eqv. [.false., .true.]))
ASSERT(count(m) == 3 .and. all(count(m, 1) == [1, 2, 0]) .and. kind(count(m, kind=8)) == 8 .and. count(none > 0) == 0)
ASSERT(NEAR(norm2(x(:, 1)), 5d0) .and. all(NEAR(norm2(x, 1), ([5d0, 13d0]))) .and. NEAR(norm2(x(:, 1) * 1d200), 5d200) .and. norm2(x(:0, 1)) == 0)
ASSERT(all(maxloc(a) == [1, 3]) .and. all(maxloc(a, back=.true.) == [2, 3]) .and. all(minloc(a) == [2, 1]) .and. all(maxloc(a, m) == [1, 2]))
ASSERT(maxloc(v, 1) == 2 .and. minloc(v, 1, back=.not. no) == 5 .and. maxloc(v(4:0:-1), 1) == 2 .and. maxloc(words, 1) == 3)
ASSERT(all(maxloc(a, 1) == [1, 1, 1]) .and. all(minloc(a, second, m) == [1, 2]) .and. all(maxloc(a, 1, m) == [1, 1, 0]))
ASSERT(all(maxloc(none) == [0]) .and. all(minloc(a, mask=no) == [0, 0]) .and. kind(maxloc(a, kind=2)) == 2)
ASSERT(all(findloc(a, 1) == [2, 1]) .and. all(findloc(a, 1, back=.true.) == [2, 2]) .and. all(findloc(a, 9) == [0, 0]) .and. all(findloc(a, 1, m) == [2, 2]))
ASSERT(findloc(v, 7, 1) == 2 .and. findloc(words, 'z', 1) == 3 .and. all(findloc(m, no, dim=1) == [2, 0, 1]) .and. all(findloc(x, 5) == [1, 2]))
ASSERT(dot_product(v, v) == 104 .and. dot_product(a(:, 1), x(:, 2)) == 27 .and. dot_product(z, z) == 15 .and. dot_product(none, none) == 0)
ASSERT(dot_product(m(:, 1), m(:, 2)) .and. .not. dot_product(m(:, 1), m(:, 3)))
ASSERT(all(matmul(x, a) == reshape([14, 24, 17, 28, 40, 80], [2, 3])) .and. all(matmul(a, v(:2)) == [39, 14]) .and. all(matmul(v(:1), a) == [13, 15, 45]))
ASSERT(all(matmul(transpose(m), m(:, 1)) .eqv. [.true., .true., .false.]) .and. all(matmul(a(:, :0), a(:0, :)) == 0))
#endif
