package edit

import (
	"math/big"
	"strconv"

	"ferry/runtime/format"
)

// field is the w, d and e of a real edit descriptor.
type field struct{ width, digits, exponent int }

// Complete returns w, d and e for a real of a kind, with defaults for those left out.
func Complete(e *format.Edit, kind int) (width, digits, exponent int) {
	k := realKinds[kind]
	width, digits, exponent = e.Width, e.Digits, e.Exponent
	if width == format.Absent {
		width, digits = k.width, k.digits-1
		if kind == 4 {
			width, digits = 15, 7
		}
	} else if width != 0 || e.Code == format.EX {
		return width, digits, exponent
	}
	if e.Code == format.G && digits <= 0 {
		digits = k.digits
	}
	if exponent == format.Absent {
		// E0.d has the shortest exponent (F2018 13.7.2.3.3); G0 is left to the processor.
		if exponent = k.exponent; width == 0 && e.Code != format.G {
			exponent = 0
		}
	}
	return width, digits, exponent
}

// Real appends a real under F, E, EN, ES, EX, D or G editing.
func (ed *Editor) Real(dst, value []byte, kind int, e *format.Edit) ([]byte, error) {
	var f field
	f.width, f.digits, f.exponent = Complete(e, kind)
	var n number
	n.load(value, realKinds[kind])
	switch {
	case n.class >= infinite:
		return ed.special(dst, &n, f.width), nil
	case e.Code == format.F:
		d := ed.fixed(&n, f.digits+ed.Scale)
		if len(d.digits) > 0 {
			d.exponent += ed.Scale
		}
		return ed.layout(dst, n.negative, d, d.exponent, f, nil, f.width > 0), nil
	case e.Code == format.ES:
		return ed.scaled(dst, &n, f, 1, 'E')
	case e.Code == format.EN:
		return ed.engineering(dst, &n, f), nil
	case e.Code == format.EX:
		return ed.hexadecimal(dst, &n, f), nil
	case e.Code == format.D:
		return ed.scaled(dst, &n, f, ed.Scale, 'D')
	case e.Code == format.G && f.digits > 0:
		if out, ok := ed.general(dst, &n, ed.significant(&n, f.digits), f); ok {
			return out, nil
		}
		if e.Digits <= 0 && ed.Scale > 0 {
			f.digits-- // G0 has as many significant digits in either form.
		}
	}
	return ed.scaled(dst, &n, f, ed.Scale, 'E')
}

// ListWidth returns the width of a list-directed real of a kind.
func ListWidth(kind int) int { return realKinds[kind].width }

// ListReal appends a real in the list-directed form.
func (ed *Editor) ListReal(dst, value []byte, kind int) []byte {
	k := realKinds[kind]
	f := field{k.width, k.digits, k.exponent}
	var n number
	n.load(value, k)
	if n.class >= infinite {
		return ed.special(dst, &n, f.width)
	}
	d := ed.significant(&n, f.digits)
	if out, ok := ed.general(dst, &n, d, f); ok {
		return out
	}
	f.digits--
	return ed.withExponent(dst, n.negative, d, 1, f, 'E')
}

// ListComplex appends a complex value in the list-directed form, without blanks.
func (ed *Editor) ListComplex(dst, value []byte, kind int) []byte {
	part := format.Edit{Code: format.G, Digits: realKinds[kind].digits, Exponent: format.Absent}
	scale := ed.Scale
	ed.Scale = 1
	// 1P suits every G0 field, so neither part can fail.
	dst, _ = ed.Real(append(dst, '('), value[:len(value)/2], kind, &part)
	dst, _ = ed.Real(append(dst, ed.Separator()), value[len(value)/2:], kind, &part)
	ed.Scale = scale
	return append(dst, ')')
}

func (ed *Editor) special(dst []byte, n *number, width int) []byte {
	start, sign := len(dst), ed.sign(n.negative)
	switch {
	case n.class == notANumber:
		dst = append(dst, "NaN"...)
	case width >= len(sign)+len("Infinity"):
		dst = append(append(dst, sign...), "Infinity"...)
	case width == len("Inf") && !n.negative:
		dst = append(dst, "Inf"...)
	default:
		dst = append(append(dst, sign...), "Inf"...)
	}
	return Justify(dst, start, width)
}

// general appends the fixed form of G editing, if the rounded value d calls for it.
func (ed *Editor) general(dst []byte, n *number, d decimal, f field) ([]byte, bool) {
	if d.exponent < 0 || d.exponent > f.digits {
		return dst, false
	}
	if f.digits -= d.exponent; n.class == zero {
		f.digits--
	}
	if f.width == 0 {
		return ed.layout(dst, n.negative, d, d.exponent, f, nil, true), true
	}
	blanks := 4
	if f.exponent > 0 {
		blanks = f.exponent + 2
	}
	if f.width <= blanks {
		return Repeat(dst, '*', f.width), true
	}
	f.width -= blanks
	dst = ed.layout(dst, n.negative, d, d.exponent, f, nil, true)
	if dst[len(dst)-1] == '*' {
		return Repeat(dst, '*', blanks), true
	}
	return Repeat(dst, ' ', blanks), true
}

// scaled is E and D editing with a scale factor.
func (ed *Editor) scaled(dst []byte, n *number, f field, scale int, letter byte) ([]byte, error) {
	if scale <= -f.digits || scale > f.digits+1 {
		return dst, ErrScale
	}
	count := f.digits + min(scale, 1)
	if scale > 0 {
		f.digits -= scale - 1
	}
	return ed.withExponent(dst, n.negative, ed.significant(n, count), scale, f, letter), nil
}

func (ed *Editor) engineering(dst []byte, n *number, f field) []byte {
	before := func(d decimal) int {
		if len(d.digits) == 0 {
			return 1
		}
		return ((d.exponent-1)%3+3)%3 + 1
	}
	// What carries into another digit with three before the point does so with fewer too.
	d := ed.significant(n, 3+f.digits)
	if before(d) < 3 {
		d = ed.significant(n, before(d)+f.digits)
	}
	return ed.withExponent(dst, n.negative, d, before(d), f, 'E')
}

// withExponent appends d with its point after the given digit, and an exponent to match.
func (ed *Editor) withExponent(dst []byte, negative bool, d decimal, point int, f field, letter byte) []byte {
	exponent := 0
	if len(d.digits) > 0 {
		exponent = d.exponent - point
	}
	var space [16]byte
	suffix, ok := appendExponent(space[:0], letter, exponent, f.exponent)
	switch {
	case ok:
		return ed.layout(dst, negative, d, point, f, suffix, true)
	case f.width == 0:
		return Repeat(dst, '*', f.exponent+2)
	}
	return Repeat(dst, '*', f.width)
}

func appendExponent(dst []byte, letter byte, exponent, digits int) ([]byte, bool) {
	sign := byte('+')
	if exponent < 0 {
		sign, exponent = '-', -exponent
	}
	if exponent < 100 && (digits == format.Absent || digits >= 2) {
		return append(Repeat(append(dst, letter, sign), '0', digits-2), byte('0'+exponent/10), byte('0'+exponent%10)), true
	}
	needed := 1
	for rest := exponent; rest >= 10; rest /= 10 {
		needed++
	}
	switch {
	case digits == format.Absent && needed == 3:
		return strconv.AppendInt(append(dst, sign), int64(exponent), 10), true
	case digits == format.Absent:
		digits = 2
	case digits == 0:
		digits = needed
	}
	dst = Repeat(append(dst, letter, sign), '0', digits-needed)
	return strconv.AppendInt(dst, int64(exponent), 10), needed <= digits
}

// layout appends a field that holds d with its point after the given digit,
// f.digits decimals and a suffix. A zero before the point is optional.
func (ed *Editor) layout(dst []byte, negative bool, d decimal, point int, f field, suffix []byte, wantZero bool) []byte {
	sign, before := ed.sign(negative), max(point, 0)
	length := len(sign) + before + 1 + f.digits + len(suffix)
	leadingZero := before == 0 && (f.digits == 0 || wantZero && (f.width == 0 || length < f.width))
	if leadingZero {
		length++
	}
	if f.width > 0 && length > f.width {
		return Repeat(dst, '*', f.width)
	}
	dst = append(Repeat(dst, ' ', f.width-length), sign...)
	if leadingZero {
		dst = append(dst, '0')
	}
	dst = append(d.appendDigits(dst, 0, before), ed.point())
	return append(d.appendDigits(dst, point, point+f.digits), suffix...)
}

// hexadecimal is EX editing, with 1 as the digit before the point.
func (ed *Editor) hexadecimal(dst []byte, n *number, f field) []byte {
	digits, exponent := []byte{'0'}, 0
	if n.class != zero {
		mantissa, shift := n.exact()
		top := mantissa.BitLen() - 1
		if f.digits == 0 {
			f.digits = (top - int(mantissa.TrailingZeroBits()) + 3) / 4
		}
		exponent = shift + top
		digits = upperCase(roundQuotient(mantissa, big.NewInt(1), 4*f.digits-top, ed.Round, n.negative).Append(nil, 16))
		if digits[0] == '2' {
			digits[0] = '1'
			exponent++
		}
	}
	start := len(dst)
	dst = append(append(dst, ed.sign(n.negative)...), '0', 'X', digits[0], ed.point())
	dst = decimal{digits: digits}.appendDigits(dst, 1, 1+f.digits)
	dst, ok := appendExponent(dst, 'P', exponent, max(f.exponent, 0))
	if !ok {
		return Repeat(dst[:start], '*', max(f.width, 1))
	}
	return Justify(dst, start, f.width)
}
