package fold

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// Kinds lists the kinds of an intrinsic type, smallest first.
func Kinds(c ir.Category) []uint8 {
	switch c {
	case ir.Integer, ir.Logical:
		return []uint8{1, 2, 4, 8, 16}
	case ir.Real, ir.Complex:
		return []uint8{4, 8, 10, 16}
	case ir.Character:
		return []uint8{1, 4}
	default:
		return nil
	}
}

// IsKind reports whether an intrinsic type has the given kind.
func IsKind(c ir.Category, kind int64) bool {
	for _, k := range Kinds(c) {
		if int64(k) == kind {
			return true
		}
	}
	return false
}

// Integer returns the literal with the given decimal digits, of a valid kind.
func (f *Folder) Integer(at source.Span, digits string, kind uint8) ir.Expr {
	const maxDigits = 64
	info := ir.Info{At: at, Of: ir.Type{Category: ir.Integer, Kind: kind}}
	if n, err := strconv.ParseInt(digits, 10, 8*int(min(kind, 8))); err == nil {
		return &ir.IntConst{Info: info, Value: n}
	}
	if significant := strings.TrimLeft(digits, "0"); len(significant) <= maxDigits {
		if n, ok := new(big.Int).SetString(significant, 10); ok && (fits(n, kind) || f.NoRangeCheck) {
			return f.checked(info, n)
		}
	}
	f.Log.Error(at, "this integer is too big for %s", info.Of).Help("give it a larger kind, as in 1_8")
	return &ir.IntConst{Info: info, Value: 1}
}

// Real returns a literal such as "1.5e-3", of a valid kind.
func (f *Folder) Real(at source.Span, text string, kind uint8) ir.Expr {
	info := ir.Info{At: at, Of: ir.Type{Category: ir.Real, Kind: kind}}
	if x, err := strconv.ParseFloat(text, 8*int(min(kind, 8))); err == nil && kind <= 8 && x != 0 {
		return &ir.RealConst{Info: info, Value: x}
	}
	return f.Rounded(info, parseDecimal(text))
}

// parseDecimal is exact enough that rounding its result to a kind rounds the text correctly.
func parseDecimal(text string) *big.Float {
	const maxExponent = 6000 // beyond every kind
	mantissa, suffix, _ := strings.Cut(text, "e")
	exponent, _ := strconv.ParseInt(suffix, 10, 32)
	limit := int64(maxExponent + len(mantissa))
	ratio, ok := new(big.Rat).SetString(mantissa + "e" + strconv.FormatInt(max(-limit, min(exponent, limit)), 10))
	if !ok {
		return big.NewFloat(math.Inf(1))
	}
	return new(big.Float).SetPrec(bigmath.Precision + 4*uint(len(mantissa))).SetRat(ratio)
}

// BOZ returns the bits of a binary, octal or hexadecimal literal as an integer(16).
func (f *Folder) BOZ(at source.Span, base int, digits string) ir.Expr {
	const width = 128
	info := ir.Info{At: at, Of: ir.Type{Category: ir.Integer, Kind: width / 8}}
	if significant := strings.TrimLeft(digits, "0"); len(significant) <= width {
		if n, ok := new(big.Int).SetString("0"+significant, base); ok && n.BitLen() <= width {
			return wrapped(info, n)
		}
	}
	f.Log.Error(at, "a BOZ constant can have at most %d bits", width)
	return &ir.IntConst{Info: info}
}

// FromBOZ returns the integer or real of type t that has the low bits of a result of BOZ.
func FromBOZ(boz ir.Expr, t ir.Type) ir.Expr {
	data, _ := Bytes(boz)
	return FromBytes(boz.Span(), t, data)
}
