package fold

import (
	"math"
	"math/big"

	"ferry/internal/diag"
	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
)

// Model describes a real kind, in the terms of F2018 16.4.
type Model struct{ Digits, MinExponent, MaxExponent, Precision, Range int }

// ModelOf returns the model of a real or complex kind.
func ModelOf(kind uint8) Model {
	switch kind {
	case 4:
		return Model{24, -125, 128, 6, 37}
	case 8:
		return Model{53, -1021, 1024, 15, 307}
	case 10:
		return Model{64, -16381, 16384, 18, 4931}
	}
	return Model{113, -16381, 16384, 33, 4931}
}

// Huge returns the largest finite number.
func (m Model) Huge() *big.Float {
	return bigmath.Scale(bigmath.Sub(bigmath.Int(1), bigmath.Scale(bigmath.Int(1), -m.Digits)), m.MaxExponent)
}

// round returns the nearest number of the kind, which may be subnormal or infinite.
func (m Model) round(x *big.Float) *big.Float {
	if x.Sign() == 0 || x.IsInf() {
		return x
	}
	if x.MantExp(nil) < m.MinExponent {
		// Adding the smallest normal number rounds at the place of the last subnormal digit.
		tiny := bigmath.CopySign(bigmath.Scale(bigmath.Int(1), m.MinExponent-1), x)
		z := new(big.Float).SetPrec(uint(m.Digits)).Add(x, tiny)
		return bigmath.CopySign(z.Sub(z, tiny), x)
	}
	z := new(big.Float).SetPrec(uint(m.Digits)).Set(x)
	if z.MantExp(nil) > m.MaxExponent {
		z.SetInf(x.Signbit())
	}
	return z
}

// BigFloat returns the value of a real constant, which the caller must not change; nil for a NaN.
func BigFloat(c ir.Expr) *big.Float {
	switch x := c.(*ir.RealConst); {
	case x.Wide != nil:
		return x.Wide
	case math.IsNaN(x.Value):
		return nil
	default:
		return big.NewFloat(x.Value)
	}
}

// IsFinite reports whether a real or complex constant holds no infinity or NaN.
func IsFinite(c ir.Expr) bool {
	if z, ok := c.(*ir.ComplexConst); ok {
		return IsFinite(z.Re) && IsFinite(z.Im)
	}
	x, ok := c.(*ir.RealConst)
	return !ok || x.Wide != nil || !math.IsNaN(x.Value) && !math.IsInf(x.Value, 0)
}

// Nearest returns x rounded to a real type, with no check of its range.
func Nearest(info ir.Info, x *big.Float) *ir.RealConst {
	x = ModelOf(info.Of.Kind).round(x)
	c := &ir.RealConst{Info: info}
	c.Value, _ = x.Float64()
	if info.Of.Kind > 8 && !x.IsInf() {
		c.Wide = x
	}
	return c
}

// Rounded returns x rounded to a real type, and reports an overflow or an underflow.
func (f *Folder) Rounded(info ir.Info, x *big.Float) ir.Expr {
	c := Nearest(info, x)
	switch {
	case !IsFinite(c) && !f.NoRangeCheck:
		return f.overflow(info)
	case x.Sign() != 0 && BigFloat(c).Sign() == 0:
		f.Log.Warning(diag.WUnderflow, info.At, "arithmetic underflow: the value becomes zero in %s", info.Of)
	}
	return c
}

// special returns a constant for a float64 that is exact in every kind, such as an infinity.
func special(info ir.Info, x float64) *ir.RealConst {
	c := ir.Float(info.Of, x)
	c.At = info.At
	return c
}

// standIn returns a float64 that acts as c does beside an infinity, a NaN or a zero.
func standIn(c ir.Expr) float64 {
	if !IsFinite(c) || BigFloat(c).Sign() == 0 {
		return c.(*ir.RealConst).Value
	}
	return float64(BigFloat(c).Sign())
}

func (f *Folder) realOp(op ir.Op, info ir.Info, args []ir.Expr) ir.Expr {
	if op == ir.Neg {
		return withSign(info, args[0], !math.Signbit(args[0].(*ir.RealConst).Value))
	}
	if !IsFinite(args[0]) || !IsFinite(args[1]) {
		return improper(op, info, args)
	}
	x, y := BigFloat(args[0]), asFloat(args[1])
	var z *big.Float
	switch op {
	case ir.Add:
		z = bigmath.Add(x, y)
	case ir.Sub:
		z = bigmath.Sub(x, y)
	case ir.Mul:
		z = bigmath.Mul(x, y)
	case ir.Div:
		z = bigmath.Div(x, y)
	case ir.Rem:
		z = bigmath.Mod(x, y)
	case ir.Pow:
		z = bigmath.Pow(x, y)
	default:
		return nil
	}
	switch {
	case z != nil:
		return f.Rounded(info, z)
	case f.NoRangeCheck:
		return improper(op, info, args)
	case op == ir.Pow && x.Sign() < 0:
		return f.fail(info, "a negative real cannot be raised to a real power")
	}
	return f.fail(info, "division by zero")
}

// improper folds arithmetic whose result is an infinity, a NaN or a zero.
func improper(op ir.Op, info ir.Info, args []ir.Expr) ir.Expr {
	switch op {
	case ir.Add:
		return special(info, standIn(args[0])+standIn(args[1]))
	case ir.Sub:
		return special(info, standIn(args[0])-standIn(args[1]))
	case ir.Mul:
		return special(info, standIn(args[0])*standIn(args[1]))
	case ir.Div:
		return special(info, standIn(args[0])/standIn(args[1]))
	default:
		return nil
	}
}

func withSign(info ir.Info, c ir.Expr, negative bool) *ir.RealConst {
	x := c.(*ir.RealConst)
	z := &ir.RealConst{Info: info, Value: x.Value, Wide: x.Wide}
	if math.Signbit(x.Value) != negative {
		z.Value = -x.Value
		if x.Wide != nil {
			z.Wide = bigmath.Neg(x.Wide)
		}
	}
	return z
}

// asFloat returns the value of an integer or a real.
func asFloat(c ir.Expr) *big.Float {
	if c.Type().Category == ir.Integer {
		return new(big.Float).SetInt(BigInt(c))
	}
	return BigFloat(c)
}

// asComplex returns the value of a finite number.
func asComplex(c ir.Expr) bigmath.Complex {
	if z, ok := c.(*ir.ComplexConst); ok {
		return bigmath.Complex{Re: BigFloat(z.Re), Im: BigFloat(z.Im)}
	}
	return bigmath.Complex{Re: asFloat(c), Im: bigmath.Int(0)}
}

func partOf(info ir.Info) ir.Info { return ir.Info{At: info.At, Of: info.Of.Part()} }

func makeComplex(info ir.Info, re, im ir.Expr) ir.Expr {
	return &ir.ComplexConst{Info: info, Re: re.(*ir.RealConst), Im: im.(*ir.RealConst)}
}

func (f *Folder) roundedComplex(info ir.Info, z bigmath.Complex) ir.Expr {
	return makeComplex(info, f.Rounded(partOf(info), z.Re), f.Rounded(partOf(info), z.Im))
}

func (f *Folder) complexOp(op ir.Op, info ir.Info, args []ir.Expr) ir.Expr {
	if z := args[0].(*ir.ComplexConst); op == ir.Neg {
		return makeComplex(info, f.realOp(op, partOf(info), []ir.Expr{z.Re}), f.realOp(op, partOf(info), []ir.Expr{z.Im}))
	}
	if !IsFinite(args[0]) || !IsFinite(args[1]) {
		return nil
	}
	z, w := asComplex(args[0]), asComplex(args[1])
	switch op {
	case ir.Add:
		z = z.Add(w)
	case ir.Sub:
		z = z.Sub(w)
	case ir.Mul:
		z = z.Mul(w)
	case ir.Div:
		z = z.Div(w)
	case ir.Pow:
		z = z.Pow(w)
	default:
		return nil
	}
	switch {
	case z.Re != nil:
		return f.roundedComplex(info, z)
	case f.NoRangeCheck:
		return nil
	}
	return f.fail(info, "division by zero")
}
