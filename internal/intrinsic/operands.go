package intrinsic

import (
	"math/big"

	"ferry/internal/fold"
	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// operands are the arguments of an elemental function, with ways to build expressions of them.
type operands struct {
	at     source.Span
	result ir.Type
	args   []ir.Expr
	folder *fold.Folder // folds each node as it is built, if not nil
}

func (x *operands) folded(e ir.Expr) ir.Expr {
	if x.folder == nil {
		return e
	}
	return x.folder.Expr(e)
}

func (x *operands) as(t ir.Type, e ir.Expr) ir.Expr {
	if t.Same(e.Type()) {
		return e
	}
	if _, ok := ir.IntValue(e); ok && x.folder == nil {
		return ir.As(t, e)
	}
	return x.folded(ir.Apply(x.at, ir.Convert, t, e))
}

// op applies an operator to operands of one type.
func (x *operands) op(op ir.Op, args ...ir.Expr) ir.Expr {
	if !op.IsComparison() {
		return x.folded(ir.Apply(x.at, op, args[0].Type(), args...))
	}
	// A constant shift count picks its branch here, even without optimization.
	if _, ok := ir.IntValue(args[0]); ok && ir.IsConstant(args[1]) && args[1].Rank() == 0 {
		return ir.Truth(fold.Holds(op, args[0], args[1]))
	}
	return x.folded(ir.Apply(x.at, op, ir.Bool, args...))
}

// with applies an operator to e and a small whole number of its type.
func (x *operands) with(op ir.Op, e ir.Expr, n int) ir.Expr { return x.op(op, e, number(e.Type(), n)) }

func (x *operands) math(name string, args ...ir.Expr) ir.Expr {
	return x.folded(ir.MathCall(x.at, name, args[0].Type(), args...))
}

func (x *operands) part(z ir.Expr, imaginary bool) ir.Expr { return x.folded(ir.PartOf(z, imaginary)) }

func (x *operands) abs(e ir.Expr) ir.Expr {
	if e.Type().Category == ir.Integer {
		return x.math("abs", e)
	}
	return x.folded(ir.MathCall(x.at, "fabs", e.Type().Part(), e))
}

// bitsType is the integer that holds the bits of a real.
func bitsType(t ir.Type) ir.Type {
	if t.Kind > 8 {
		return ir.Type{Category: ir.Integer, Kind: 16}
	}
	return ir.Type{Category: ir.Integer, Kind: t.Kind}
}

func (x *operands) bitsOf(e ir.Expr) ir.Expr {
	return x.folded(ir.Apply(x.at, ir.Bitcast, bitsType(e.Type()), e))
}

func (x *operands) fromBits(e ir.Expr) ir.Expr {
	return x.folded(ir.Apply(x.at, ir.Bitcast, x.result, e))
}

func (x *operands) isNaN(e ir.Expr) ir.Expr { return x.op(ir.NotEqual, e, e) }

func (x *operands) isFinite(e ir.Expr) ir.Expr { return x.op(ir.LessEqual, x.abs(e), huge(e.Type())) }

// library calls a pure function of libm or of stdlib.
func (x *operands) library(name string, result ir.Type, args ...ir.Expr) ir.Expr {
	c := ir.Runtime(x.at, name, result, args...)
	c.Iface().Attrs |= ir.Pure
	return c
}

// number returns a small whole number of an integer or real type.
func number(t ir.Type, n int) ir.Expr {
	if t.Category == ir.Integer {
		return ir.Int(t, int64(n))
	}
	return ir.Float(t, float64(n))
}

func nearest(t ir.Type, x *big.Float) ir.Expr { return fold.Nearest(ir.Info{Of: t}, x) }

func powerOfTwo(t ir.Type, n int) ir.Expr { return nearest(t, bigmath.Scale(bigmath.Int(1), n)) }

func huge(t ir.Type) ir.Expr {
	if t.Category == ir.Integer {
		return fold.HugeInt(t)
	}
	return nearest(t, fold.ModelOf(t.Kind).Huge())
}

func tiny(t ir.Type) ir.Expr { return powerOfTwo(t, fold.ModelOf(t.Kind).MinExponent-1) }

// operator is the expansion of a function that is just an operator.
func operator(op ir.Op) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr { return x.op(op, x.args...) }
}

// mathCall is the expansion of a function of the C library.
func mathCall(name string) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr { return x.math(name, x.args...) }
}

// firstOperand is the expansion of a conversion.
func firstOperand(x *operands) ir.Expr { return x.args[0] }

// atRunTime is the fold of a function whose flags or rounding mode matter.
func atRunTime(*fold.Folder, *ir.Intrinsic) ir.Expr { return nil }
