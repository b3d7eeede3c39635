package edit

import (
	"bytes"
	"math/big"
	"strconv"
	"sync/atomic"

	"ferry/runtime/format"
)

// decimal is the magnitude 0.digits * 10**exponent. The first digit is not 0;
// the number zero has no digits and an exponent of 0.
type decimal struct {
	digits   []byte
	exponent int
}

var knownPowersOfFive [512]atomic.Pointer[big.Int]

// powerOfFive returns 5**n, which must not be changed.
func powerOfFive(n int) *big.Int {
	compute := func() *big.Int { return new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n)), nil) }
	if n >= len(knownPowersOfFive) {
		return compute()
	}
	if knownPowersOfFive[n].Load() == nil {
		knownPowersOfFive[n].Store(compute())
	}
	return knownPowersOfFive[n].Load()
}

// nearest reports whether the rounding mode is the one that strconv uses.
func (m *Modes) nearest() bool { return m.Round <= format.RoundNearest }

// expand returns every digit of n.
func (ed *Editor) expand(n *number) decimal {
	if n.class == zero {
		return decimal{}
	}
	mantissa, exponent := n.exact()
	whole := &ed.wide
	if exponent >= 0 {
		whole.Lsh(mantissa, uint(exponent))
	} else {
		whole.Mul(mantissa, powerOfFive(-exponent))
	}
	ed.scratch = whole.Append(ed.scratch[:0], 10)
	return decimal{bytes.TrimRight(ed.scratch, "0"), len(ed.scratch) + min(exponent, 0)}
}

// round keeps the first count digits of an expansion. The count may be negative.
func (d decimal) round(count int, mode format.Rounding, negative bool) decimal {
	if count >= len(d.digits) || len(d.digits) == 0 {
		return d
	}
	rest := aboveHalf
	switch {
	case count < 0 || d.digits[count] < '5':
		rest = belowHalf
	case d.digits[count] == '5' && count+1 == len(d.digits):
		rest = half
	}
	kept := d.digits[:max(count, 0)]
	if !roundsAway(mode, rest, negative, count > 0 && kept[count-1]&1 == 1) {
		if count <= 0 {
			return decimal{}
		}
		return decimal{kept, d.exponent}
	}
	for len(kept) > 0 && kept[len(kept)-1] == '9' {
		kept = kept[:len(kept)-1]
	}
	if len(kept) == 0 {
		return decimal{append(kept, '1'), d.exponent + 1 - min(count, 0)}
	}
	kept[len(kept)-1]++
	return decimal{kept, d.exponent}
}

// significant rounds n to a positive number of digits.
func (ed *Editor) significant(n *number, count int) decimal {
	if d, ok := ed.shortSignificant(n, count); ok {
		return d
	}
	if n.class == zero || n.mantissa != nil || !ed.nearest() {
		return ed.expand(n).round(count, ed.Round, n.negative)
	}
	text := strconv.AppendFloat(ed.scratch[:0], n.small, 'e', count-1, 64)
	ed.scratch = text
	if count > 1 {
		text[1] = text[0]
		text = text[1:]
	}
	exponent := 0
	for _, c := range text[count+2:] {
		exponent = exponent*10 + int(c-'0')
	}
	if text[count+1] == '-' {
		exponent = -exponent
	}
	return decimal{text[:count], exponent + 1}
}

// fixed rounds n to a number of decimal places, which may be negative.
func (ed *Editor) fixed(n *number, places int) decimal {
	if whole, rest, ok := n.scaled(places); ok {
		return ed.rounded(whole, rest, places, n.negative)
	}
	d := ed.expand(n)
	return d.round(d.exponent+places, ed.Round, n.negative)
}

// appendDigits appends digits from up to to, with zeros before the first and after the last.
func (d decimal) appendDigits(dst []byte, from, to int) []byte {
	dst = Repeat(dst, '0', min(to, 0)-from)
	if from, to := max(from, 0), min(to, len(d.digits)); from < to {
		dst = append(dst, d.digits[from:to]...)
	}
	return Repeat(dst, '0', to-max(from, len(d.digits)))
}
