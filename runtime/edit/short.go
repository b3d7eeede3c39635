package edit

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Most numbers that programs read and write have few digits and a modest
// exponent. These convert them exactly with one multiplication or division.

// powersOfFive are all those below 2**64. Shifted left by its index, each is a power of ten.
var powersOfFive = [...]uint64{
	1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125,
	6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625,
	476837158203125, 2384185791015625, 11920928955078125, 59604644775390625, 298023223876953125,
	1490116119384765625, 7450580596923828125,
}

// maxShortDigits is how many decimal digits always fit in a uint64.
const maxShortDigits = 19

func powerOfTen(n int) uint64 { return powersOfFive[n] << n }

// scaled returns the whole part of n * 10**places and what is left, if the whole part is below 2**63.
func (n *number) scaled(places int) (whole uint64, rest remainder, ok bool) {
	const fractionBits, bias = 52, 1023
	if n.mantissa != nil || places < 0 || places >= len(powersOfFive) {
		return 0, nothing, false
	}
	word := math.Float64bits(n.small)
	high, low := bits.Mul64(word&(1<<fractionBits-1)|1<<fractionBits, powersOfFive[places])
	var fraction, sticky uint64
	switch shift := bias + fractionBits - int(word>>fractionBits) - places; {
	case n.class == zero:
	case shift >= 128:
		sticky = 1
	case shift >= 64:
		whole, fraction, sticky = high>>(shift-64), high<<(128-shift)|low>>(shift-64), low<<(128-shift)
	case shift > 0 && high>>(shift-1) == 0:
		whole, fraction = high<<(64-shift)|low>>shift, low<<(64-shift)
	default:
		return 0, nothing, false
	}
	switch {
	case fraction|sticky == 0:
		return whole, nothing, true
	case fraction < 1<<63:
		return whole, belowHalf, true
	case fraction == 1<<63 && sticky == 0:
		return whole, half, true
	}
	return whole, aboveHalf, true
}

// rounded returns the decimal for a result of scaled.
func (ed *Editor) rounded(whole uint64, rest remainder, places int, negative bool) decimal {
	if roundsAway(ed.Round, rest, negative, whole&1 == 1) {
		whole++
	}
	if whole == 0 {
		return decimal{}
	}
	digits := ed.digitsOf(whole)
	return decimal{digits, len(digits) - places}
}

func (ed *Editor) shortSignificant(n *number, count int) (decimal, bool) {
	if n.class == zero || count >= maxShortDigits {
		return decimal{}, false
	}
	// 1233/4096 is near log10(2), so the first try has the right length or one digit more.
	places := count - 1 - (int(math.Float64bits(n.small)>>52)-1023)*1233>>12
	whole, rest, ok := n.scaled(places)
	if ok && whole >= powerOfTen(count) {
		places--
		whole, rest, ok = n.scaled(places)
	}
	if !ok || whole < powerOfTen(count-1) {
		return decimal{}, false
	}
	return ed.rounded(whole, rest, places, n.negative), true
}

// digitsOf spells a number in the editor's own space, eight digits at a time.
func (ed *Editor) digitsOf(n uint64) []byte {
	const zeros = 0x3030303030303030
	for at := len(ed.digits) - 8; ; at -= 8 {
		group := eightDigits(n % 1e8)
		binary.LittleEndian.PutUint64(ed.digits[at:], group|zeros)
		if n /= 1e8; n == 0 {
			return ed.digits[at+min(bits.TrailingZeros64(group)/8, 7):]
		}
	}
}

// eightDigits returns the digits of n, one to a byte, with the first in the lowest.
// Each step splits every lane in two, dividing by a multiplication and a shift.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 5243 >> 19 & 0x0000007f0000007f
	pairs := hundreds | (fours-hundreds*100)<<16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-tens*10)<<8
}

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// accumulate adds the digits at text[i:] to n, and returns where they end.
func accumulate(n uint64, text []byte, i int) (uint64, int) {
	for ; i < len(text) && isDigit(text[i]); i++ {
		n = n*10 + uint64(text[i]-'0')
	}
	return n, i
}

// ScanReal converts a plain number with a decimal point that begins text, and returns its length.
// It returns 0 for any that needs ParseReal. What follows the number is for the caller to check.
func (ed *Editor) ScanReal(text []byte, kind int) (x float64, length int) {
	digits, negative := cutSign(text)
	mantissa, point := accumulate(0, digits, 0)
	if kind > 8 || !ed.nearest() || ed.Scale != 0 || point == len(digits) || digits[point] != ed.point() {
		return 0, 0
	}
	mantissa, end := accumulate(mantissa, digits, point+1)
	if end == 1 || end-1 > maxShortDigits {
		return 0, 0
	}
	exponent := point + 1 - end
	if end+1 < len(digits) && (digits[end]|0x20 == 'e' || digits[end]|0x20 == 'd') {
		rest, down := cutSign(digits[end+1:])
		n, size := accumulate(0, rest, 0)
		if size == 0 || size > 4 {
			return 0, 0
		}
		if end = len(digits) - len(rest) + size; down {
			n = -n
		}
		exponent += int(n)
	}
	switch magnitude := max(exponent, -exponent); {
	case magnitude >= len(powersOfFive):
		return 0, 0
	case mantissa>>realKinds[kind].precision != 0 || magnitude >= len(exactPowers) || kind == 4 && magnitude > 10:
		x = nearestReal(mantissa, exponent, kind)
	// The digits and the power are both exact in the kind, so only the result is rounded.
	case exponent < 0:
		x = float64(int64(mantissa)) / exactPowers[magnitude]
	default:
		x = float64(int64(mantissa)) * exactPowers[magnitude]
	}
	if negative {
		x = -x
	}
	return x, len(text) - len(digits) + end
}

// nearestReal rounds n * 10**exponent to the precision of a kind. It forms at least 62 bits, of which the last
// also says whether any more follow, so the machine's conversion of that integer is the only rounding.
func nearestReal(n uint64, exponent, kind int) float64 {
	if n == 0 {
		return 0
	}
	five := powersOfFive[max(exponent, -exponent)]
	shiftN, shiftFive := bits.LeadingZeros64(n), bits.LeadingZeros64(five)
	n, five = n<<shiftN, five<<shiftFive
	var head, tail uint64
	if exponent < 0 {
		head, tail = bits.Div64(n>>1, n<<63, five)
		exponent += shiftFive - shiftN - 63
	} else {
		head, tail = bits.Mul64(n, five)
		exponent += 64 - shiftFive - shiftN
	}
	whole := int64(head>>1 | head&1 | min(tail, 1))
	scale := math.Float64frombits(uint64(1023+exponent+1) << 52)
	if kind == 4 {
		return float64(float32(whole)) * scale
	}
	return float64(whole) * scale
}

// SetReal stores x in a variable of kind 4 or 8.
func SetReal(value []byte, kind int, x float64) {
	if kind == 4 {
		binary.LittleEndian.PutUint32(value, math.Float32bits(float32(x)))
	} else {
		binary.LittleEndian.PutUint64(value, math.Float64bits(x))
	}
}
