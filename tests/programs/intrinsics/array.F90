! expect: pass
#ifndef SELF
#define SELF "array.F90"
#include "twice.inc"
#else
type :: pair
  integer :: first, rest(0:1)
end type
integer, INPUT :: a(0:1, -1:1) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), v(4) = [1, 2, 3, 4], none(3:2) = 0, one = 1, extents(2) = [3, 2]
logical, INPUT :: m(4) = [.true., .false., .false., .true.]
character(2), INPUT :: words(3) = ['ab', 'cd', 'ef']
type(pair), INPUT :: pairs(2) = [pair(1, [2, 3]), pair(4, 5)]
real, INPUT :: x = 1
integer :: i, j

ASSERT(size(a) == 6 .and. size(a, 2) == 3 .and. size(a, one) == 2 .and. size(none) == 0 .and. size(v(4:one:-2)) == 2 .and. rank(a) == 2)
ASSERT(all(shape(a) == [2, 3]) .and. size(shape(x)) == 0 .and. all(shape(a(0, :)) == [3]) .and. kind(shape(a, 8)) == 8)
ASSERT(all(lbound(a) == [0, -1]) .and. all(ubound(a) == [1, 1]) .and. lbound(a, one) == 0 .and. all(lbound(a(:, :)) == 1) .and. all(ubound(a + 1) == [2, 3]))
ASSERT(lbound(none, 1) == 1 .and. ubound(none, 1) == 0 .and. lbound(pairs(1)%rest, 1) == 0 .and. lbound(pairs%first, 1) == 1)
ASSERT(storage_size(a) == 32 .and. storage_size(words) == 16 .and. storage_size(pairs) == 96)
ASSERT(a(1, 0) == 4 .and. all(a(0, 1:-1:-1) == [5, 3, 1]) .and. all(v([4, one]) == [4, 1]) .and. all(words(2:)(2:2) == ['d', 'f']))
ASSERT(pairs(1)%rest(0) == 2 .and. all(pairs(2)%rest == 5) .and. all(pairs%first == [1, 4]) .and. all(pairs%rest(1) == [3, 5]))
ASSERT(all([(v(i)**2, i = 1, 4, 2), ((i * j, j = 1, i), i = one, 2)] == [1, 9, 1, 2, 4]) .and. size([(i, i = one, 0)]) == 0)
ASSERT(all([character(3) :: words(1), 'wxyz'] == ['ab ', 'wxy']) .and. sum([(mod(i, 3), i = one, 6000)]) == 6000)
ASSERT(all(merge(v, -v, m) == [1, -2, -3, 4]) .and. merge(words(1), words(2), m(2)) == 'cd' .and. all(merge(one, 0, m) == [1, 0, 0, 1]))
ASSERT(all(transpose(a) == reshape([1, 3, 5, 2, 4, 6], [3, 2])) .and. all(shape(reshape(a, extents)) == [3, 2]))
ASSERT(all([reshape(v, extents, pad=[9])] == [1, 2, 3, 4, 9, 9]) .and. all([reshape(a, extents, order=[2, one])] == [1, 3, 5, 2, 4, 6]))
ASSERT(all([reshape(none, [2, 3], v(:2), [2, 1])] == [1, 2, 2, 1, 1, 2]) .and. size(reshape(v, [0, 2])) == 0)
ASSERT(all([reshape([(i, i = one, 12)], [2, 3, 2], order=[3, 1, 2])] == [1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10, 12]))
ASSERT(all([spread(v(:2), 1, 2)] == [1, 1, 2, 2]) .and. all([spread(v(:2), one + 1, 2)] == [1, 2, 1, 2]) .and. all(spread(x, 1, 3) == 1))
ASSERT(size(spread(v, 1, one - 1)) == 0 .and. all(shape(spread(a, 2, 4 * one)) == [2, 4, 3]))
ASSERT(all(pack(v, m) == [1, 4]) .and. all(pack(a, .true.) == [1, 2, 3, 4, 5, 6]) .and. all(pack(v, m, -v) == [1, 4, -3, -4]) .and. size(pack(v, v > 4)) == 0)
ASSERT(all(unpack(v, m, 0) == [1, 0, 0, 2]) .and. all(unpack(v(4:1:-1), m, -v) == [4, -2, -3, 3]) .and. all(pack(words, m(2:)) == ['ef']))
ASSERT(all(cshift(v, one) == [2, 3, 4, 1]) .and. all(cshift(v, -5 * one) == [4, 1, 2, 3]) .and. size(cshift(none, one)) == 0)
ASSERT(all([cshift(a, [one, -1], 2)] == [3, 6, 5, 2, 1, 4]) .and. all([cshift(a, one)] == [2, 1, 4, 3, 6, 5]))
ASSERT(all(eoshift(v, one) == [2, 3, 4, 0]) .and. all(eoshift(v, -2, 9 * one) == [9, 9, 1, 2]) .and. all(eoshift(v, 7 * one) == 0))
ASSERT(all([eoshift(a, [one, -1], [8, 9], 2)] == [3, 9, 5, 2, 8, 4]) .and. all(eoshift(words, one) == ['cd', 'ef', '  ']) .and. .not. any(eoshift(m, 4)))
ASSERT(transfer(x, 0) == 1065353216 .and. transfer(1065353216 * one, x) == 1 .and. transfer(v(:2), 0_8) == 8589934593_8)
ASSERT(all(transfer(words, 'x', 3) == ['a', 'b', 'c']) .and. size(transfer(words, [0])) == 2 .and. transfer(words, 'abcde') == 'abcde')
ASSERT(all(transfer(pairs, v) == [1, 2, 3, 4, 5, 5]) .and. transfer([x, -x], (0.0, 0.0)) == (1, -1) .and. transfer(transfer(x * 1.5_10, words), 1.0_10) == 1.5)
ASSERT(transfer(transfer(42 * one, .true.), 0) == 42)
#endif
