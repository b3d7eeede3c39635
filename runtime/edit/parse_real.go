package edit

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"unsafe"
)

// maxExponent bounds an exponent in input well beyond the range of any kind,
// so that a huge one costs nothing.
const maxExponent = 20000

// ParseReal reads a field under F editing. If the field has no decimal point,
// its last digits are that many places after one. A blank field is zero.
func (ed *Editor) ParseReal(value, field []byte, kind, places int) error {
	field = skipBlanks(field)
	if x, n := ed.ScanReal(field, kind); n > 0 && n == len(field) {
		SetReal(value, kind, x)
		return nil
	}
	k := realKinds[kind]
	field, negative := cutSign(field)
	if !ed.BlankZero {
		field = skipBlanks(field)
	}
	if len(field) > 2 {
		switch first := field[0] | 0x20; {
		case first == 'i' || first == 'n':
			return k.parseSpecial(value, field, negative)
		case first == '0' && field[1]|0x20 == 'x':
			return ed.parseHexadecimal(value, field[2:], k, negative)
		}
	}
	digits, point, field := ed.scanDigits(field)
	if point >= 0 {
		places = len(digits) - point
	}
	exponent := -ed.Scale
	if len(field) > 0 {
		if letter := field[0] | 0x20; letter == 'e' || letter == 'd' || letter == 'q' {
			field = skipBlanks(field[1:])
		} else if field[0] != '+' && field[0] != '-' {
			return ErrSyntax
		}
		var err error
		if exponent, err = ed.parseExponent(field); err != nil {
			return err
		}
	}
	ed.storeDecimal(value, k, negative, digits, exponent-places)
	return nil
}

// scanDigits returns the digits that begin a field, how many of them precede
// the point (or -1 if there is none), and the rest of the field.
func (ed *Editor) scanDigits(field []byte) (digits []byte, point int, rest []byte) {
	digits, point = ed.scratch[:0], -1
	for len(field) > 0 {
		n := 0
		for n < len(field) && isDigit(field[n]) {
			n++
		}
		if digits, field = append(digits, field[:n]...), field[n:]; len(field) == 0 {
			break
		}
		if c := field[0]; c == ed.point() && point < 0 {
			point = len(digits)
		} else if !isBlank(c) {
			break
		} else if ed.BlankZero {
			digits = append(digits, '0')
		}
		field = field[1:]
	}
	if cap(digits) > cap(ed.scratch) {
		ed.scratch = digits
	}
	return digits, point, field
}

func (ed *Editor) parseExponent(field []byte) (int, error) {
	field, negative := cutSign(field)
	exponent, found := 0, false
	for _, c := range field {
		switch {
		case isDigit(c):
			exponent, found = min(exponent*10+int(c-'0'), math.MaxInt32), true
		case !isBlank(c):
			return 0, ErrSyntax
		case ed.BlankZero:
			exponent, found = min(exponent*10, math.MaxInt32), true
		}
	}
	if !found {
		return 0, ErrSyntax
	}
	if negative {
		return -exponent, nil
	}
	return exponent, nil
}

// wideNumber returns the value of decimal digits, in the editor's own space.
func (ed *Editor) wideNumber(digits []byte) *big.Int {
	n := &ed.wide
	if len(digits) > 2*maxShortDigits {
		n.SetString(string(digits), 10)
		return n
	}
	split := max(len(digits)-maxShortDigits, 0)
	head, _ := accumulate(0, digits[:split], 0)
	tail, _ := accumulate(0, digits, split)
	high, low := bits.Mul64(head, powerOfTen(maxShortDigits))
	low, carry := bits.Add64(low, tail, 0)
	return n.SetBits(append(n.Bits()[:0], big.Word(low), big.Word(high+carry)))
}

// storeDecimal stores digits * 10**exponent.
func (ed *Editor) storeDecimal(value []byte, k *realKind, negative bool, digits []byte, exponent int) {
	if k.size > 8 || !ed.nearest() {
		exponent = min(max(exponent, -maxExponent-len(digits)), maxExponent)
		num := ed.wideNumber(digits)
		if exponent > 0 {
			num.Mul(num, powerOfFive(exponent))
		}
		k.storeRatio(value, negative, num, powerOfFive(max(-exponent, 0)), exponent, ed.Round)
		return
	}
	text := strconv.AppendInt(append(digits, '0', 'e'), int64(exponent-1), 10)
	ed.scratch = text
	// The only possible error is an overflow, and its result is the infinity that we want.
	x, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), 8*k.size)
	if negative {
		x = -x
	}
	SetReal(value, k.size, x)
}

func (k *realKind) parseSpecial(value, field []byte, negative bool) error {
	word := bytes.ToUpper(bytes.TrimRight(field, " \t"))
	switch {
	case string(word) == "INF" || string(word) == "INFINITY":
		k.storeSpecial(value, negative, infinite)
	case string(word) == "NAN" || bytes.HasPrefix(word, []byte("NAN(")) && word[len(word)-1] == ')':
		k.storeSpecial(value, negative, notANumber)
	default:
		return ErrSyntax
	}
	return nil
}

func (ed *Editor) parseHexadecimal(value, field []byte, k *realKind, negative bool) error {
	digits, scale, _ := bytes.Cut(bytes.ToUpper(field), []byte("P"))
	whole, fraction, _ := bytes.Cut(digits, []byte{ed.point()})
	mantissa, ok := new(big.Int).SetString("0"+string(whole)+string(fraction), 16)
	exponent, err := ed.parseExponent(scale)
	if !ok || err != nil {
		return ErrSyntax
	}
	exponent = min(max(exponent-4*len(fraction), -maxExponent-mantissa.BitLen()), maxExponent)
	k.storeRatio(value, negative, mantissa, big.NewInt(1), exponent, ed.Round)
	return nil
}
