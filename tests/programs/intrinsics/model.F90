! expect: pass
#ifndef SELF
#define SELF "model.F90"
#include "twice.inc"
#else
real, INPUT :: x = 10, zero = 0
real(8), INPUT :: d = -0.375d0
real(10), INPUT :: e = 1
real(16), INPUT :: q = 1
integer, INPUT :: n = 3, wish(6) = [2, 4, 9, 18, 38, 39]
integer(8), INPUT :: far = -2_8**40

ASSERT(all([digits(x), digits(d), digits(e), digits(q), digits(n), digits(far)] == [24, 53, 64, 113, 31, 63]))
ASSERT(all([precision(x), precision(d), precision(e), precision(q)] == [6, 15, 18, 33]) .and. radix(x) == 2)
ASSERT(all([range(x), range(d), range(q), range(1_1), range(1_2), range(n), range(far), range(1_16)] == [37, 307, 4931, 2, 4, 9, 18, 38]))
ASSERT(minexponent(x) == -125 .and. maxexponent(d) == 1024 .and. bit_size(far) == 64 .and. kind(bit_size(far)) == 8)
ASSERT(huge(n) == 2147483647 .and. huge(x) == 3.4028235e38 .and. tiny(d) == 2d0**(-1022) .and. epsilon(q) == 0.5_16**112)
ASSERT(exponent(x) == 4 .and. exponent(d) == -1 .and. exponent(zero) == 0 .and. exponent(q) == 1 .and. exponent(e * 1e4000_10) == 13288)
ASSERT(fraction(x) == 0.625 .and. fraction(d) == -0.75d0 .and. fraction(zero) == 0 .and. fraction(e) == 0.5)
ASSERT(spacing(x) == 2.0**(-20) .and. spacing(zero) == tiny(x) .and. spacing(q) == epsilon(q) .and. spacing(zero + tiny(x)) == tiny(x))
ASSERT(rrspacing(x) == 0.625 * 2**24 .and. rrspacing(zero) == 0)
ASSERT(scale(x, n) == 80 .and. scale(d, -n) == d / 8 .and. set_exponent(x, n) == 5 .and. scale(q, int(n, 8)) == 8)
ASSERT(nearest(x, 1.0) == x + spacing(x) .and. nearest(q, d) == 1 - epsilon(q) / 2 .and. nearest(e, x) == 1 + epsilon(e) .and. nearest(zero, x) > 0)
ASSERT(selected_int_kind(wish(1)) == 1 .and. selected_int_kind(wish(2)) == 2 .and. selected_int_kind(wish(3)) == 4)
ASSERT(selected_int_kind(wish(4)) == 8 .and. selected_int_kind(wish(5)) == 16 .and. selected_int_kind(wish(6)) == -1)
ASSERT(selected_real_kind(n) == 4 .and. selected_real_kind(r=wish(5)) == 8 .and. selected_real_kind(wish(4)) == 10 .and. selected_real_kind(10 * n) == 16)
ASSERT(selected_real_kind(wish(6)) == -1 .and. selected_real_kind(n, 2000 * n) == -2 .and. selected_real_kind(wish(6), 9999) == -3)
ASSERT(selected_real_kind(n, radix=n) == -5)
#endif
