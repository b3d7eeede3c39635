! expect: pass
#ifndef SELF
#define SELF "bits.F90"
#include "twice.inc"
#else
integer, INPUT :: i = 181, minus = -1, zero = 0, four = 4, whole = 32
integer(1), INPUT :: byte = -127
integer(8), INPUT :: long = -2
integer(16), INPUT :: one = 1

ASSERT(iand(i, 15) == 5 .and. ior(i, 2) == 183 .and. ieor(i, minus) == -182 .and. not(i) == -182 .and. iand(i, z'f0') == 176)
ASSERT(and(i, 15) == 5 .and. or(i, 2) == 183 .and. xor(i, i) == 0 .and. xor(i > 0, i < 0))
ASSERT(all(btest(i, [0, 1, 2, 31]) .eqv. [.true., .false., .true., .false.]) .and. btest(byte, 7) .and. btest(long, 63))
ASSERT(ibset(i, 1) == 183 .and. ibclr(i, zero) == 180 .and. ibset(zero, whole - 1) == -huge(0) - 1 .and. ibset(one, 100) == 2_16**100 + 1)
ASSERT(ibits(i, four, four) == 11 .and. ibits(minus, zero, whole) == -1 .and. ibits(minus, four, zero) == 0)
ASSERT(ishft(i, four) == 2896 .and. ishft(i, -four) == 11 .and. ishft(minus, -1) == huge(0) .and. ishft(byte, -1) == 64)
ASSERT(ishft(minus, whole) == 0 .and. ishft(minus, -whole) == 0 .and. ishft(one, 4 * whole) == 0)
ASSERT(shiftl(i, four) == 2896 .and. shiftl(i, whole) == 0 .and. shiftr(minus, 28) == 15 .and. shiftr(minus, whole) == 0)
ASSERT(shifta(minus, whole) == -1 .and. shifta(byte, four) == -8 .and. shifta(i, whole) == 0 .and. lshift(i, 1) == 362 .and. rshift(long, 1) == -1)
ASSERT(ishftc(byte, 1) == 3 .and. ishftc(byte, -1) == -64 .and. ishftc(i, whole) == i .and. ishftc(i, -four) == 1342177291)
ASSERT(ishftc(i, 1, four) == 186 .and. ishftc(i, -1, 3) == 182 .and. ishftc(i, four, four) == i .and. ishftc(minus, 3, whole) == -1)
ASSERT(dshiftl(i, minus, four) == 2911 .and. dshiftl(i, minus, zero) == i .and. dshiftl(i, minus, whole) == -1)
ASSERT(dshiftr(minus, i, four) == -268435445 .and. dshiftr(minus, i, zero) == i .and. dshiftr(minus, i, whole) == -1)
ASSERT(maskr(four) == 15 .and. maskr(zero) == 0 .and. maskr(whole) == -1 .and. maskr(whole, 8) == 4294967295_8)
ASSERT(maskl(four) == -268435456 .and. maskl(zero) == 0 .and. maskl(whole) == -1 .and. maskl(four, 1) == -16)
ASSERT(merge_bits(i, minus, 15) == -11 .and. merge_bits(i, zero, 240) == 176)
ASSERT(bgt(minus, i) .and. blt(i, minus) .and. bge(i, i) .and. ble(i, i) .and. .not. bgt(i, i) .and. blt(byte, i) .and. bgt(long, minus))
ASSERT(leadz(i) == 24 .and. leadz(zero) == 32 .and. leadz(byte) == 0 .and. leadz(one) == 127)
ASSERT(trailz(four) == 2 .and. trailz(zero) == 32 .and. popcnt(i) == 5 .and. popcnt(long) == 63 .and. poppar(i) == 1 .and. poppar(byte) == 0)
#endif
