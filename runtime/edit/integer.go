package edit

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"ferry/runtime/format"
)

// Int returns the value of an integer, or the low half of one of kind 16.
func Int(value []byte) int64 {
	switch len(value) {
	case 1:
		return int64(int8(value[0]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(value)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

// SetInt stores n in an integer or logical variable of any kind.
func SetInt(value []byte, n int64) { setWords(value, uint64(n>>63), uint64(n)) }

func setWords(value []byte, high, low uint64) {
	switch len(value) {
	case 1:
		value[0] = byte(low)
	case 2:
		binary.LittleEndian.PutUint16(value, uint16(low))
	case 4:
		binary.LittleEndian.PutUint32(value, uint32(low))
	case 8:
		binary.LittleEndian.PutUint64(value, low)
	default:
		binary.LittleEndian.PutUint64(value, low)
		binary.LittleEndian.PutUint64(value[8:], high)
	}
}

// unsigned returns the bits of a value as a number.
func unsigned(value []byte) *big.Int {
	reversed := slices.Clone(value)
	slices.Reverse(reversed)
	return new(big.Int).SetBytes(reversed)
}

// setUnsigned is the inverse of unsigned. The number must fit.
func setUnsigned(value []byte, n *big.Int) { slices.Reverse(n.FillBytes(value)) }

// IntegerWidth returns the width of the most negative integer of a size in bytes.
func IntegerWidth(size int) int {
	return [...]int{4, 6, 11, 20, 40}[min(bits.Len(uint(size))-1, 4)]
}

// Integer appends an integer under Iw.m editing.
func (ed *Editor) Integer(dst, value []byte, width, minimum int) []byte {
	var digits []byte
	negative := int8(value[len(value)-1]) < 0
	if len(value) <= 8 {
		n := uint64(Int(value))
		if negative {
			n = -n
		}
		if spare := dst[len(dst):cap(dst)]; n < 1e8 && minimum <= 1 && minimum != 0 && width <= shortField && len(spare) >= shortField+8 {
			if length := spellShort(spare, ed.sign(negative), n, width); length > 0 {
				return dst[:len(dst)+length]
			}
		}
		digits = ed.digitsOf(n)
	} else {
		n := unsigned(value)
		if negative {
			n.Sub(new(big.Int).Lsh(big.NewInt(1), 128), n)
		}
		digits = n.Append(nil, 10)
	}
	return appendWhole(dst, ed.sign(negative), digits, width, minimum)
}

// shortField is the widest that spellShort fills.
const shortField = 16

// spellShort writes a field for up to eight digits, and may overwrite a word after it. It returns its length, or 0 if it is too narrow.
func spellShort(field []byte, sign string, n uint64, width int) int {
	const zeros, blanks = 0x3030303030303030, 0x2020202020202020
	group := eightDigits(n)
	leading := min(bits.TrailingZeros64(group)/8, 7)
	needed := len(sign) + 8 - leading
	if width <= 0 {
		width = needed
	} else if width < needed {
		return 0
	}
	binary.LittleEndian.PutUint64(field, blanks)
	binary.LittleEndian.PutUint64(field[8:], blanks)
	if sign != "" {
		field[width-needed] = sign[0]
	}
	binary.LittleEndian.PutUint64(field[width-8+leading:], (group|zeros)>>(8*leading))
	return width
}

func appendWhole(dst []byte, sign string, digits []byte, width, minimum int) []byte {
	if minimum == 0 && digits[0] == '0' {
		return Repeat(dst, ' ', max(width, 1))
	}
	n := len(sign) + max(len(digits), minimum)
	if width > 0 && n > width {
		return Repeat(dst, '*', width)
	}
	dst = append(Repeat(dst, ' ', width-n), sign...)
	return append(Repeat(dst, '0', minimum-len(digits)), digits...)
}

// digitBits returns the bits of a digit under B, O or Z editing.
func digitBits(code format.Code) int { return [...]int{format.B: 1, format.O: 3, format.Z: 4}[code] }

// Bits appends the bits of any value under B, O or Z editing.
func (ed *Editor) Bits(dst, value []byte, code format.Code, width, minimum int) []byte {
	size := digitBits(code)
	for len(value) > 1 && value[len(value)-1] == 0 {
		value = value[:len(value)-1]
	}
	ed.scratch = slices.Grow(ed.scratch[:0], 8*len(value)+1)
	digits, at, pending, count := ed.scratch[:cap(ed.scratch)], cap(ed.scratch), 0, 0
	for _, b := range value {
		if size == 1 {
			// The product has a copy of b at every ninth bit, so each of its bytes ends in another bit of b.
			at -= 8
			binary.LittleEndian.PutUint64(digits[at:], uint64(b)*0x8040201008040201>>7&0x0101010101010101|0x3030303030303030)
			continue
		}
		for pending, count = pending|int(b)<<(count&7), count+8; count >= size; pending, count = pending>>(size&7), count-size {
			at--
			digits[at] = "0123456789ABCDEF"[pending&(1<<(size&7)-1)&15]
		}
	}
	digits = digits[at-1:]
	for digits[0] = byte('0' + pending); len(digits) > 1 && digits[0] == '0'; {
		digits = digits[1:]
	}
	return appendWhole(dst, "", digits, width, minimum)
}

func upperCase(digits []byte) []byte {
	for i, c := range digits {
		if c >= 'a' {
			digits[i] = c - 'a' + 'A'
		}
	}
	return digits
}

// ParseInteger reads a field under I editing. A blank field is zero.
func (ed *Editor) ParseInteger(value, field []byte) error {
	field = skipBlanks(field)
	digits, negative := cutSign(field)
	if len(digits) == 0 && len(field) > 0 {
		return ErrSyntax
	}
	const safeDigits = 19 // cannot overflow a word
	var high uint64
	low, taken := accumulate(0, digits[:min(len(digits), safeDigits)], 0)
	if taken == len(digits) && low <= math.MaxInt32 && len(value) == 4 {
		if negative {
			low = -low
		}
		binary.LittleEndian.PutUint32(value, uint32(low))
		return nil
	}
	for _, c := range digits[taken:] {
		if !isDigit(c) {
			if !isBlank(c) {
				return ErrSyntax
			}
			if !ed.BlankZero {
				continue
			}
			c = '0'
		}
		if high > (1<<63)/10 {
			return ErrOverflow
		}
		over, product := bits.Mul64(low, 10)
		var carry uint64
		low, carry = bits.Add64(product, uint64(c-'0'), 0)
		high = high*10 + over + carry
	}
	if negative && high|low != 0 {
		// The magnitude less one has the range of a positive number, and is the complement of the result.
		var borrow uint64
		low, borrow = bits.Sub64(low, 1, 0)
		high -= borrow
	} else {
		negative = false
	}
	if high>>63 != 0 || len(value) <= 8 && (high != 0 || low>>(8*len(value)-1) != 0) {
		return ErrOverflow
	}
	if negative {
		high, low = ^high, ^low
	}
	setWords(value, high, low)
	return nil
}

// ParseBits reads a field under B, O or Z editing.
func (ed *Editor) ParseBits(value, field []byte, code format.Code) error {
	field, negative := cutSign(skipBlanks(field))
	number, size, pending, count := ed.scratch[:0], digitBits(code), 0, 0
	for _, c := range slices.Backward(field) {
		digit := int(c - '0')
		switch letter := c | 0x20; {
		case isDigit(c):
		case 'a' <= letter && letter <= 'f':
			digit = int(letter-'a') + 10
		case !isBlank(c):
			return ErrSyntax
		case !ed.BlankZero:
			continue
		default:
			digit = 0
		}
		if digit>>size != 0 {
			return ErrSyntax
		}
		if pending, count = pending|digit<<count, count+size; count >= 8 {
			number, pending, count = append(number, byte(pending)), pending>>8, count-8
		}
	}
	ed.scratch = Repeat(append(number, byte(pending)), 0, len(value)-len(number))
	if slices.Max(ed.scratch[len(value):]) != 0 {
		return ErrOverflow
	}
	if copy(value, ed.scratch); negative {
		negate(value)
	}
	return nil
}

func negate(value []byte) {
	carry := 1
	for i, b := range value {
		carry += int(^b)
		value[i], carry = byte(carry), carry>>8
	}
}

// Logical appends a logical value under Lw editing.
func Logical(dst, value []byte, width int) []byte {
	dst = Repeat(dst, ' ', width-1)
	if Int(value) != 0 {
		return append(dst, 'T')
	}
	return append(dst, 'F')
}

// ParseLogical reads a field under L editing.
func ParseLogical(value, field []byte) error {
	if field = skipBlanks(field); len(field) > 0 && field[0] == '.' {
		field = field[1:]
	}
	if len(field) == 0 {
		return ErrSyntax
	}
	switch field[0] {
	case 'T', 't':
		SetInt(value, 1)
	case 'F', 'f':
		SetInt(value, 0)
	default:
		return ErrSyntax
	}
	return nil
}
