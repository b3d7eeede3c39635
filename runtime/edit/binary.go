package edit

import (
	"encoding/binary"
	"math"
	"math/big"

	"ferry/runtime/format"
)

// realKind describes a binary floating-point type and its default editing.
type realKind struct {
	size         int // the bytes that hold the value, without padding
	precision    int // bits of the significand
	exponentBits int
	explicitOne  bool // whether the leading bit is stored

	width, digits, exponent int // w, d and e of list-directed output and G0
}

var realKinds = [...]*realKind{
	4:  {size: 4, precision: 24, exponentBits: 8, width: 16, digits: 9, exponent: 2},
	8:  {size: 8, precision: 53, exponentBits: 11, width: 25, digits: 17, exponent: 3},
	10: {size: 10, precision: 64, exponentBits: 15, explicitOne: true, width: 30, digits: 21, exponent: 4},
	16: {size: 16, precision: 113, exponentBits: 15, width: 45, digits: 36, exponent: 4},
}

// IsRealKind reports whether reals of a kind can be converted.
func IsRealKind(kind int) bool { return kind < len(realKinds) && realKinds[kind] != nil }

// special is the biased exponent of infinities and NaNs.
func (k *realKind) special() int { return 1<<k.exponentBits - 1 }

// leastExponent is the power of two of the smallest subnormal number.
func (k *realKind) leastExponent() int { return 3 - 1<<(k.exponentBits-1) - k.precision }

type class uint8

const (
	finite class = iota
	zero
	infinite
	notANumber
)

// number is a real value taken apart. Its magnitude is small if it has kind 4
// or 8, and otherwise mantissa * 2**exponent.
type number struct {
	class    class
	negative bool
	small    float64
	mantissa *big.Int
	exponent int
}

func (n *number) load(value []byte, k *realKind) {
	var x float64
	switch k.size {
	case 4:
		x = float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
	case 8:
		x = math.Float64frombits(binary.LittleEndian.Uint64(value))
	default:
		*n = k.loadWide(value[:k.size])
		return
	}
	n.negative, n.small = math.Signbit(x), math.Abs(x)
	switch {
	case x == 0:
		n.class = zero
	case math.IsNaN(x):
		n.class = notANumber
	case math.IsInf(x, 0):
		n.class = infinite
	}
}

func (k *realKind) loadWide(value []byte) number {
	head := int(binary.LittleEndian.Uint16(value[k.size-2:]))
	biased := head & k.special()
	n := number{negative: head != biased, mantissa: unsigned(value[:k.size-2]), exponent: k.leastExponent()}
	if biased != 0 {
		n.mantissa.SetBit(n.mantissa, k.precision-1, 1)
		n.exponent += biased - 1
	}
	switch {
	case n.mantissa.Sign() == 0:
		n.class = zero
	case biased != k.special():
	case int(n.mantissa.TrailingZeroBits()) == k.precision-1:
		n.class = infinite
	default:
		n.class = notANumber
	}
	return n
}

// exact returns the magnitude of a finite number as mantissa * 2**exponent.
func (n *number) exact() (mantissa *big.Int, exponent int) {
	if n.mantissa != nil {
		return n.mantissa, n.exponent
	}
	fraction, exponent := math.Frexp(n.small)
	return big.NewInt(int64(math.Ldexp(fraction, 53))), exponent - 53
}

// remainder is what rounding discards, compared with half a unit in the last place.
type remainder uint8

const (
	nothing remainder = iota
	belowHalf
	half
	aboveHalf
)

// roundsAway reports whether the magnitude that is kept must be increased.
func roundsAway(mode format.Rounding, rest remainder, negative, odd bool) bool {
	switch mode {
	case format.RoundUp:
		return rest != nothing && !negative
	case format.RoundDown:
		return rest != nothing && negative
	case format.RoundZero:
		return false
	case format.RoundCompatible:
		return rest >= half
	case format.RoundDefault, format.RoundNearest:
	}
	return rest == aboveHalf || rest == half && odd
}

// roundQuotient rounds num / den * 2**shift to an integer.
func roundQuotient(num, den *big.Int, shift int, mode format.Rounding, negative bool) *big.Int {
	if shift > 0 {
		num = new(big.Int).Lsh(num, uint(shift))
	} else {
		den = new(big.Int).Lsh(den, uint(-shift))
	}
	quotient, left := new(big.Int).QuoRem(num, den, new(big.Int))
	rest := nothing
	if left.Sign() != 0 {
		rest = remainder(int(half) + left.Lsh(left, 1).Cmp(den))
	}
	if roundsAway(mode, rest, negative, quotient.Bit(0) == 1) {
		quotient.Add(quotient, big.NewInt(1))
	}
	return quotient
}

// storeRatio stores num / den * 2**shift, correctly rounded.
func (k *realKind) storeRatio(value []byte, negative bool, num, den *big.Int, shift int, mode format.Rounding) {
	length := num.BitLen() - den.BitLen()
	if length >= 0 && num.Cmp(new(big.Int).Lsh(den, uint(length))) >= 0 || length < 0 && new(big.Int).Lsh(num, uint(-length)).Cmp(den) >= 0 {
		length++
	}
	exponent := max(length+shift-k.precision, k.leastExponent())
	mantissa := roundQuotient(num, den, shift-exponent, mode, negative)
	if mantissa.BitLen() > k.precision {
		mantissa.Rsh(mantissa, 1)
		exponent++
	}
	biased := 0
	if mantissa.BitLen() == k.precision {
		biased = exponent - k.leastExponent() + 1
	}
	switch {
	case biased < k.special():
		k.store(value, negative, biased, mantissa)
	case roundsAway(mode, aboveHalf, negative, false):
		k.storeSpecial(value, negative, infinite)
	default:
		one := big.NewInt(1)
		k.store(value, negative, k.special()-1, mantissa.Sub(mantissa.Lsh(one, uint(k.precision)), one))
	}
}

func (k *realKind) storeSpecial(value []byte, negative bool, c class) {
	mantissa := big.NewInt(0b10)
	if c == notANumber {
		mantissa.SetInt64(0b11)
	}
	k.store(value, negative, k.special(), mantissa.Lsh(mantissa, uint(k.precision-2)))
}

func (k *realKind) store(value []byte, negative bool, biased int, mantissa *big.Int) {
	if !k.explicitOne {
		mantissa.SetBit(mantissa, k.precision-1, 0)
	}
	if negative {
		biased |= 1 << k.exponentBits
	}
	setUnsigned(value, mantissa)
	binary.LittleEndian.PutUint16(value[k.size-2:], binary.LittleEndian.Uint16(value[k.size-2:])|uint16(biased<<(15-k.exponentBits)))
}
