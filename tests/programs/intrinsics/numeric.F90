! expect: pass
#ifndef SELF
#define SELF "numeric.F90"
#include "twice.inc"
#else
integer, INPUT :: seven = 7, three = 3, zero = 0, list(4) = [-8, -1, 0, 5]
integer(1), INPUT :: small = -100
integer(8), INPUT :: big = 9000000000_8
integer(16), INPUT :: vast = 2_16**100
real, INPUT :: half = 0.5, r(6) = [-2.5, -1.5, -0.4, 0.49999997, 2.5, 3.0]
real(8), INPUT :: d = -7.25d0, odd = 4503599627370497d0
complex, INPUT :: z = (3, -4)
logical(1), INPUT :: yes = .true.

ASSERT(all(int(r) == [-2, -1, 0, 0, 2, 3]) .and. int(z) == 3 .and. int(d, 8) == -7 .and. kind(int(d, 2)) == 2)
ASSERT(all(nint(r) == [-3, -2, 0, 0, 3, 3]) .and. nint(odd, 8) == 4503599627370497_8)
ASSERT(all(floor(r) == [-3, -2, -1, 0, 2, 3]) .and. floor(d, 8) == -8)
ASSERT(all(ceiling(r) == [-2, -1, 0, 1, 3, 3]) .and. ceiling(d, 1) == -7)
ASSERT(all(aint(r) == [-2, -1, 0, 0, 2, 3]) .and. all(anint(r) == [-3, -2, 0, 0, 3, 3]) .and. kind(aint(half, 8)) == 8)
ASSERT(real(seven) == 7 .and. real(z) == 3 .and. dble(half) == 0.5d0 .and. real(vast, 8) == 2d0**100)
ASSERT(kind(real(cmplx(z, kind=8))) == 8 .and. kind(real(d)) == 4 .and. kind(cmplx(d, d)) == 4)
ASSERT(cmplx(seven, half) == (7, 0.5) .and. cmplx(d, kind=8) == (-7.25d0, 0) .and. dcmplx(z) == (3, -4))
ASSERT(aimag(z) == -4 .and. conjg(z) == (3, 4) .and. abs(z) == 5 .and. all(aimag(conjg([z, -z])) == [4, -4]))
ASSERT(logical(yes) .and. kind(logical(yes, 8)) == 8)
ASSERT(all(abs(list) == [8, 1, 0, 5]) .and. abs(small) == 100 .and. abs(-vast) == vast .and. abs(d) == 7.25d0)
ASSERT(all(mod(list, three) == [-2, -1, 0, 2]) .and. all(mod(list, -three) == [-2, -1, 0, 2]) .and. mod(vast, 7_16) == 2)
ASSERT(all(modulo(list, three) == [1, 2, 0, 2]) .and. all(modulo(list, -three) == [-2, -1, 0, -1]))
ASSERT(all(modulo(list, 4) == [0, 3, 0, 1]) .and. all(modulo(list, 3) == [1, 2, 0, 2]) .and. modulo(-big, 7_8) == 2)
ASSERT(mod(d, 2d0) == -1.25d0 .and. modulo(d, 2d0) == 0.75d0 .and. modulo(-d, -2d0) == -0.75d0 .and. modulo(d, 0.25d0) == 0)
ASSERT(all(sign(three, list) == [-3, -3, 3, 3]) .and. sign(d, 1d0) == 7.25d0 .and. sign(half, -0.0) == -0.5)
ASSERT(all(dim(list, -three) == [0, 2, 3, 8]) .and. dim(half, 2.0) == 0 .and. dprod(half, half) == 0.25d0)
ASSERT(max(three, seven, zero) == 7 .and. all(min(list, zero, -1) == [-8, -1, -1, -1]) .and. max(a2=d, a1=-9d0) == d)
ASSERT(.not. isnan(half))
ASSERT(out_of_range(big, 0) .and. .not. out_of_range(small, 0_1) .and. out_of_range(seven * 19, 0_1))
ASSERT(out_of_range(127 + half, 0_1, .true.) .and. .not. out_of_range(127 + half, 0_1) .and. out_of_range(d * 1d300, 0.0))
ASSERT(seven**three == 343 .and. seven**(-three) == 0 .and. (-1)**(-three) == -1 .and. half**(-three) == 8 .and. NEAR(z**2, (-7, -24)))
ASSERT(float(seven) == 7 .and. ifix(r(5)) == 2 .and. idint(d) == -7 .and. idnint(d) == -7 .and. sngl(d) == -7.25 .and. dfloat(three) == 3)
ASSERT(amax0(three, seven) == 7.0 .and. max1(half, r(5)) == 2 .and. min0(three, seven) == 3 .and. dmin1(d, 0d0) == d)
ASSERT(iabs(-seven) == 7 .and. isign(seven, -1) == -7 .and. dsign(d, 1d0) == -d .and. dimag(dconjg(dcmplx(z))) == 4)
ASSERT(int(z'7f') == 127 .and. int(b'101', 8) == 5 .and. real(z'3f800000') == 1 .and. dble(z'4000000000000000') == 2)
#endif
