package fold

import (
	"cmp"
	"encoding/binary"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// String returns the character constant that has the given bytes in memory.
func String(at source.Span, kind uint8, data string) *ir.CharConst {
	return &ir.CharConst{Info: ir.Info{At: at, Of: ir.Text(kind, int64(len(data)/int(kind)))}, Value: data}
}

// Text returns the character literal of the given kind that has one character for each byte of text.
func Text(at source.Span, text string, kind uint8) *ir.CharConst {
	narrow := String(at, 1, text)
	if kind == 1 {
		return narrow
	}
	return FromCodes(at, kind, Codes(narrow))
}

// Codes returns the code of each character of a character constant.
func Codes(c ir.Expr) []uint32 {
	data := []byte(c.(*ir.CharConst).Value)
	codes := make([]uint32, c.Type().Len)
	for i := range codes {
		if c.Type().Kind == 1 {
			codes[i] = uint32(data[i])
		} else {
			codes[i] = binary.LittleEndian.Uint32(data[4*i:])
		}
	}
	return codes
}

// FromCodes is the inverse of Codes. Kind 1 keeps the low byte of each code.
func FromCodes(at source.Span, kind uint8, codes []uint32) *ir.CharConst {
	data := make([]byte, 0, len(codes)*int(kind))
	for _, code := range codes {
		if kind == 1 {
			data = append(data, byte(code))
		} else {
			data = binary.LittleEndian.AppendUint32(data, code)
		}
	}
	return String(at, kind, string(data))
}

// Resized pads or cuts the strings of a constant to a length, unless that is Unknown. It leaves other types alone.
func Resized(c ir.Expr, length int64) ir.Expr {
	t := c.Type()
	if t.Category != ir.Character || length == ir.Unknown || length == t.Len {
		return c
	}
	switch c := c.(type) {
	case *ir.CharConst:
		if length < t.Len {
			return String(c.At, t.Kind, c.Value[:length*int64(t.Kind)])
		}
		return String(c.At, t.Kind, c.Value+strings.Repeat(" \x00\x00\x00"[:t.Kind], int(length-t.Len)))
	case *ir.ArrayConst:
		elems := make([]ir.Expr, len(c.Elems))
		for i, elem := range c.Elems {
			elems[i] = Resized(elem, length)
		}
		return Array(c.At, ir.Text(t.Kind, length), c.Extents, elems)
	default:
		return c
	}
}

// compareText orders two strings as if the shorter were padded with blanks.
func compareText(a, b ir.Expr) int {
	length := max(a.Type().Len, b.Type().Len)
	x, y := Codes(Resized(a, length)), Codes(Resized(b, length))
	for i := range x {
		if x[i] != y[i] {
			return cmp.Compare(x[i], y[i])
		}
	}
	return 0
}
