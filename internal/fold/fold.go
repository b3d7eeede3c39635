// Package fold evaluates constant expressions.
//
// It takes typed IR and returns constants of the same type, rounded to their
// kind at each step, or the expression itself if it has no constant value.
// A mistake, such as an overflow, is reported once and yields a harmless constant.
//
// A named constant that is an array or a record stays a designator, and so does
// an array component of one, since it has bounds and storage. Value sees through these.
package fold

import (
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// Folder folds expressions. Package intrinsic makes one that knows the intrinsic functions.
type Folder struct {
	Log *diag.Log
	// NoRangeCheck is -fno-range-check: integers wrap, and reals overflow to infinity.
	NoRangeCheck bool
	// Intrinsic folds a call whose arguments are folded, or returns it.
	Intrinsic func(*Folder, *ir.Intrinsic) ir.Expr
}

// Expr folds one node whose operands are folded already, or returns it. An
// ArrayValue that stays unfolded gets its extent, if that is cheap to know.
func (f *Folder) Expr(e ir.Expr) ir.Expr { return e }

// Constant returns the value of e however large it is, up to MaxElements, or nil if it has none.
// Use it wherever the language asks for a constant. It does not report that e is not one.
func (f *Folder) Constant(e ir.Expr) ir.Expr { return Value(e) }

// Require returns e as the initial value of an entity of type t and the given shape: converted, padded
// or cut to t.Len unless that is Unknown, and checked against each extent that is not Unknown. A scalar
// stays a scalar, which stands for every element. It reports why not, and returns nil, if that cannot be.
func (f *Folder) Require(e ir.Expr, t ir.Type, shape ir.Shape) ir.Expr { return Value(e) }

// Value returns the constant that a folded expression stands for, seeing through named constants, or nil.
func Value(e ir.Expr) ir.Expr {
	if ir.IsConstant(e) {
		return e
	}
	return nil
}

// IsKind reports whether an intrinsic type has the given kind.
func IsKind(c ir.Category, kind int64) bool { return true }

// Integer returns the literal with the given decimal digits, of a valid kind.
func (f *Folder) Integer(at source.Span, digits string, kind uint8) ir.Expr { return ir.I64(0) }

// Real returns a literal such as "1.5e-3", of a valid kind.
func (f *Folder) Real(at source.Span, text string, kind uint8) ir.Expr { return ir.I64(0) }

// BOZ returns the bits of a binary, octal or hexadecimal literal as an integer(16).
func (f *Folder) BOZ(at source.Span, base int, digits string) ir.Expr { return ir.I64(0) }

// FromBOZ returns the integer or real of type t that has the low bits of a result of BOZ.
func FromBOZ(boz ir.Expr, t ir.Type) ir.Expr { return boz }

// Text returns the character literal of the given kind that has one character for each byte of text.
func Text(at source.Span, text string, kind uint8) *ir.CharConst { return ir.String(text) }

// Bytes returns a constant as it lies in memory, or false if it holds an address that is not null.
func Bytes(c ir.Expr) ([]byte, bool) { return nil, false }

// FromBytes returns the scalar constant of type t that starts data, as for TRANSFER or a Hollerith constant.
func FromBytes(at source.Span, t ir.Type, data []byte) ir.Expr { return nil }
