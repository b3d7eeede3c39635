package ir

import (
	"math"
	"math/big"
)

// These build the index arithmetic of passes. They fold the simplest cases,
// so that constant extents stay visible and the output stays small.

// IntValue returns the value of e if it is an integer constant that fits. e may be nil.
func IntValue(e Expr) (int64, bool) {
	if c, ok := e.(*IntConst); ok && c.Wide == nil {
		return c.Value, true
	}
	return 0, false
}

// IsInt reports whether e is the integer constant n.
func IsInt(e Expr, n int64) bool {
	value, ok := IntValue(e)
	return ok && value == n
}

func wideValue(t Type, value float64) *big.Float {
	if t.Kind <= 8 || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return big.NewFloat(value)
}

// As converts e to the type and kind of t, if it has others.
func As(t Type, e Expr) Expr {
	if t.Same(e.Type()) {
		return e
	}
	if n, ok := IntValue(e); ok && t.Category == Integer && (t.Kind >= e.Type().Kind || int64(int8(n)) == n) {
		return Int(t, n)
	}
	if t.Category == Character {
		t.Len = e.Type().Len
	}
	return Apply(e.Span(), Convert, t, e)
}

// Binary applies op to two operands of one type.
func Binary(op Op, a, b Expr) Expr {
	if folded := foldSmall(op, a, b); folded != nil {
		return folded
	}
	t := a.Type()
	if op.IsComparison() {
		t = Bool
	}
	return Apply(a.Span(), op, t, a, b)
}

// foldSmall folds identities, and integers so small that nothing overflows. It returns nil otherwise.
func foldSmall(op Op, a, b Expr) Expr {
	switch {
	case (op == Add || op == Sub) && IsInt(b, 0), (op == Mul || op == Div) && IsInt(b, 1):
		return a
	case op == Add && IsInt(a, 0), op == Mul && IsInt(a, 1):
		return b
	}
	x, xKnown := IntValue(a)
	y, yKnown := IntValue(b)
	if !xKnown || !yKnown || a.Type().Kind != 8 || int64(int32(x)) != x || int64(int32(y)) != y {
		return nil
	}
	switch {
	case op == Add:
		return I64(x + y)
	case op == Sub:
		return I64(x - y)
	case op == Mul:
		return I64(x * y)
	case op == Div && y != 0:
		return I64(x / y)
	case op == Min:
		return I64(min(x, y))
	case op == Max:
		return I64(max(x, y))
	}
	return nil
}

// Plus returns a + b.
func Plus(a, b Expr) Expr { return Binary(Add, a, b) }

// Minus returns a - b.
func Minus(a, b Expr) Expr { return Binary(Sub, a, b) }

// Times returns a * b.
func Times(a, b Expr) Expr { return Binary(Mul, a, b) }

// Negate returns .not. e.
func Negate(e Expr) Expr { return Apply(e.Span(), Not, e.Type(), e) }

// Pick returns a if cond holds and else b, evaluating only that one.
func Pick(cond, a, b Expr) Expr {
	if known, ok := cond.(*LogicalConst); ok {
		if known.Value {
			return a
		}
		return b
	}
	return Apply(cond.Span(), Choose, a.Type(), cond, a, b)
}

// Frozen returns the value of an integer or a logical, or any one value if it has none. Testing that is harmless.
func Frozen(e Expr) Expr { return MathCall(e.Span(), "freeze", e.Type(), e) }

// Opaque returns the value of an integer, of which LLVM is to know nothing.
func Opaque(e Expr) Expr { return MathCall(e.Span(), "opaque", e.Type(), e) }

// Anchored returns the value of a number. LLVM moves no load from before it into a later branch.
func Anchored(e Expr) Expr { return MathCall(e.Span(), "anchor", e.Type(), e) }

// MostUnrolled is the most trips of a loop that LLVM can be expected to unroll away.
const MostUnrolled = 9

// TripCount returns how many times a loop runs, as an Int64. step may be nil.
func TripCount(from, to, step Expr) Expr {
	stride := As(Int64, orElse(step, I64(1)))
	if IsInt(from, 1) && IsInt(stride, 1) {
		return Binary(Max, As(Int64, to), I64(0))
	}
	span := Plus(Minus(As(Int64, to), As(Int64, from)), stride)
	return Binary(Max, Binary(Div, span, stride), I64(0))
}

// SplitOffset writes an integer as a term, which is nil for a constant, plus a constant.
func SplitOffset(e Expr) (term Expr, offset int64) {
	if n, constant := IntValue(e); constant {
		return nil, n
	}
	if op, ok := e.(*Operation); ok && (op.Op == Add || op.Op == Sub) {
		if n, constant := IntValue(op.Args[1]); constant {
			if term, offset = SplitOffset(op.Args[0]); op.Op == Sub {
				n = -n
			}
			return term, offset + n
		}
	}
	return e, 0
}
