// Package edit converts between values and their text (F2018 13.7).
//
// A value is the bytes of a variable together with its kind. Output is
// appended to a buffer, and matches gfortran's where the standard leaves a
// choice. Kinds up to 8 convert without allocating; wider ones use math/big.
package edit

import (
	"encoding/binary"
	"errors"
	"math/big"
	"slices"

	"ferry/runtime/format"
)

// The ways in which a conversion fails.
var (
	ErrSyntax   = errors.New("bad value")
	ErrOverflow = errors.New("value out of range")
	ErrScale    = errors.New("the scale factor does not suit the number of digits")
)

// Modes are the changeable modes that bear on numbers.
type Modes struct {
	Scale     int
	Round     format.Rounding
	Plus      bool // SP
	Comma     bool // DECIMAL='COMMA'
	BlankZero bool
}

// Editor converts values. It holds scratch space, so threads may not share one.
type Editor struct {
	Modes
	digits  [24]byte
	scratch []byte
	wide    big.Int
}

func (m *Modes) point() byte {
	if m.Comma {
		return ','
	}
	return '.'
}

// Separator returns the character that separates list-directed values.
func (m *Modes) Separator() byte {
	if m.Comma {
		return ';'
	}
	return ','
}

// sign returns the sign to print, if any.
func (m *Modes) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case m.Plus:
		return "+"
	}
	return ""
}

// Repeat appends n copies of c, or none if n is negative. It may overwrite spare capacity beyond them.
func Repeat(dst []byte, c byte, n int) []byte {
	if n <= 0 {
		return dst
	}
	return repeat(dst, c, n)
}

func repeat(dst []byte, c byte, n int) []byte {
	const word = 8
	if spare := dst[len(dst):cap(dst)]; n <= word && len(spare) >= word {
		binary.LittleEndian.PutUint64(spare, 0x0101010101010101*uint64(c))
		return dst[:len(dst)+n]
	}
	dst = slices.Grow(dst, n)[:len(dst)+n]
	Fill(dst[len(dst)-n:], c)
	return dst
}

// Fill sets every byte of b to c.
func Fill(b []byte, c byte) {
	const word, short = 8, 64
	if len(b) < word {
		for i := range b {
			b[i] = c
		}
		return
	}
	pattern, head := 0x0101010101010101*uint64(c), b[:min(len(b), short)]
	for i := 0; i+word < len(head); i += word {
		binary.LittleEndian.PutUint64(head[i:], pattern)
	}
	binary.LittleEndian.PutUint64(head[len(head)-word:], pattern)
	for n := short; n < len(b); n *= 2 {
		copy(b[n:], b[:n])
	}
}

// Justify moves dst[start:] to the right of a field, or fills the field with
// asterisks if it does not fit. A width of zero leaves the text as it is.
func Justify(dst []byte, start, width int) []byte {
	n := len(dst) - start
	switch {
	case width == 0:
		return dst
	case n > width:
		return Repeat(dst[:start], '*', width)
	}
	dst = slices.Grow(dst, width-n)[:start+width]
	copy(dst[len(dst)-n:], dst[start:start+n])
	Fill(dst[start:len(dst)-n], ' ')
	return dst
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func skipBlanks(text []byte) []byte {
	for i, c := range text {
		if !isBlank(c) {
			return text[i:]
		}
	}
	return nil
}

// cutSign removes a leading sign.
func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}
