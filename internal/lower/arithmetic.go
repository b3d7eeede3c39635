package lower

import (
	"math"

	"ferry/internal/fold"
	"ferry/internal/ir"
)

// cheaper returns an operation in a form that needs no call and can be vectorized, or nil. The form is yet to be lowered.
func (l *lowerer) cheaper(e *ir.Operation) ir.Expr {
	t := e.Args[0].Type()
	switch {
	case !l.Optimize || t.Kind > 8:
	case e.Op == ir.Pow && t.Category == ir.Integer:
		return l.integerPower(e)
	case e.Op == ir.Rem && t.Category == ir.Real:
		return l.realRemainder(l.stable(e.Args[0]), l.stable(e.Args[1]))
	case !l.Aggressive:
	case e.Op == ir.Pow && t.Category == ir.Real:
		return l.realPower(e)
	case e.Op == ir.Math && t.Category == ir.Complex && e.Name == "fabs":
		return l.magnitude(l.stable(e.Args[0]))
	case e.Op == ir.Math && t.Category == ir.Complex && e.Name == "exp":
		return l.complexExp(l.stable(e.Args[0]))
	case e.Op == ir.Math && t.Category == ir.Complex && e.Name == "sqrt":
		return l.complexRoot(l.stable(e.Args[0]))
	}
	return nil
}

func (l *lowerer) math(name string, args ...ir.Expr) ir.Expr {
	return ir.MathCall(l.at, name, args[0].Type(), args...)
}

// integerPower is 2**n or (-1)**n.
func (l *lowerer) integerPower(e *ir.Operation) ir.Expr {
	t := e.Of
	base, _ := ir.IntValue(fold.Value(e.Args[0]))
	if base != 2 && base != -1 {
		return nil
	}
	n := l.stable(e.Args[1])
	if base == -1 {
		odd := ir.As(t, ir.Binary(ir.And, n, ir.Int(n.Type(), 1)))
		return ir.Minus(ir.Int(t, 1), ir.Plus(odd, odd))
	}
	fits := ir.Binary(ir.UnsignedLess, n, ir.Int(n.Type(), 8*int64(t.Kind)))
	return ir.Pick(fits, ir.Binary(ir.ShiftLeft, ir.Int(t, 1), ir.As(t, n)), ir.Int(t, 0))
}

// realRemainder is exact. A quotient that is rounded up to a whole number leaves a rest of the wrong sign, short by one divisor.
func (l *lowerer) realRemainder(x, p ir.Expr) ir.Expr {
	t := x.Type()
	quotient := func() ir.Expr { return l.freeze(l.math("trunc", ir.Binary(ir.Div, x, p))) }
	if c, ok := p.(*ir.RealConst); ok && c.Value >= 1 {
		if fraction, _ := math.Frexp(c.Value); fraction == 0.5 {
			return l.math("copysign", ir.Minus(x, ir.Times(quotient(), p)), x)
		}
	}
	size, rest := l.freeze(l.math("fabs", p)), l.variable("rest", x)
	// Most of what is wrapped into a box is there already.
	l.when(ir.Negate(ir.Binary(ir.Less, l.math("fabs", x), size)), func() {
		times := l.freeze(l.math("fabs", quotient()))
		l.set(rest, l.math("fma", ir.Apply(l.at, ir.Neg, t, times), size, l.math("fabs", x)))
		l.set(rest, ir.Pick(ir.Binary(ir.Less, rest, ir.Float(t, 0)), ir.Plus(rest, size), rest))
		// The test of the rest turns away what is not finite, and a quotient that fast math has left too small.
		exact := ir.Binary(ir.And,
			ir.Binary(ir.Less, times, ir.Float(t, math.Ldexp(1, fold.ModelOf(t.Kind).Digits-4))),
			ir.Binary(ir.Less, rest, size))
		l.when(exact, func() { l.set(rest, l.math("copysign", rest, x)) }, func() { l.set(rest, ir.Binary(ir.Rem, x, p)) })
	}, nil)
	return rest
}

// realPower multiplies out a small exponent that is whole or a half.
func (l *lowerer) realPower(e *ir.Operation) ir.Expr {
	const most = 4
	t := e.Of
	exponent, ok := fold.Value(e.Args[1]).(*ir.RealConst)
	if !ok {
		return nil
	}
	whole, fraction := math.Modf(math.Abs(exponent.Value))
	if whole < 1 || whole > most || fraction != 0 && fraction != 0.5 {
		return nil
	}
	x := l.stable(e.Args[0])
	var power ir.Expr = ir.Apply(l.at, ir.Pow, t, x, ir.I64(int64(whole)))
	if fraction != 0 {
		power = l.math("fabs", ir.Times(power, l.math("sqrt", x)))
	}
	if exponent.Value < 0 {
		return ir.Binary(ir.Div, ir.Float(t, 1), power)
	}
	return power
}

// scaledParts are the sizes of the parts of a complex number, with what brings their squares into range.
type scaledParts struct {
	x, y ir.Expr
	// factor returns the even power of two by which they are to be multiplied, raised to some halves.
	factor func(halves int) ir.Expr
}

func (l *lowerer) scaledPartsOf(z ir.Expr) scaledParts {
	t := z.Type().Part()
	reach := fold.ModelOf(t.Kind).MaxExponent
	safe, halfShift := reach/2-12, reach*5/16
	power := func(n int) ir.Expr { return powerOfTwo(t, n) }
	x, y := l.freeze(l.math("fabs", ir.PartOf(z, false))), l.freeze(l.math("fabs", ir.PartOf(z, true)))
	larger := l.freeze(ir.Binary(ir.Max, x, y))
	return scaledParts{x, y, func(halves int) ir.Expr {
		return l.freeze(ir.Pick(ir.Binary(ir.Greater, larger, power(safe)), power(-halves*halfShift),
			ir.Pick(ir.Binary(ir.Less, larger, power(-safe)), power(halves*halfShift), power(0))))
	}}
}

func (l *lowerer) scaledSize(p scaledParts, factor ir.Expr) ir.Expr {
	square := func(part ir.Expr) ir.Expr {
		return ir.Apply(l.at, ir.Pow, part.Type(), ir.Times(part, factor), ir.I64(2))
	}
	return l.math("sqrt", ir.Plus(square(p.x), square(p.y)))
}

func isInfinite(size ir.Expr) ir.Expr {
	return ir.Binary(ir.Equal, size, ir.Float(size.Type(), math.Inf(1)))
}

func (l *lowerer) magnitude(z ir.Expr) ir.Expr {
	p := l.scaledPartsOf(z)
	size := l.freeze(ir.Times(l.scaledSize(p, p.factor(2)), p.factor(-2)))
	return ir.Pick(ir.Binary(ir.Or, isInfinite(p.x), isInfinite(p.y)), ir.Float(size.Type(), math.Inf(1)), size)
}

// complexRoot gets the larger part from a sum that cannot cancel, and the other from that. Zeros and infinities are C's.
func (l *lowerer) complexRoot(z ir.Expr) ir.Expr {
	t, p := z.Type().Part(), l.scaledPartsOf(z)
	factor, nothing, infinity := p.factor(2), ir.Float(t, 0), ir.Float(t, math.Inf(1))
	mean := ir.Times(ir.Plus(ir.Times(p.x, factor), l.scaledSize(p, factor)), ir.Float(t, 0.5))
	larger := l.freeze(ir.Times(l.math("sqrt", mean), p.factor(-1)))
	larger = l.freeze(ir.Pick(ir.Binary(ir.Or, isInfinite(p.x), isInfinite(p.y)), infinity, larger))
	// Neither 0/0 nor the like with infinities may be formed, even to be thrown away. For a divisor of 1, LLVM would do just that.
	plain := ir.Binary(ir.Or, ir.Binary(ir.Equal, larger, nothing), isInfinite(p.y))
	smaller := l.freeze(ir.Binary(ir.Div, p.y, l.freeze(ir.Pick(plain, ir.Float(t, 3), l.freeze(ir.Plus(larger, larger))))))
	left := l.freeze(ir.Binary(ir.Less, l.math("copysign", ir.Float(t, 1), ir.PartOf(z, false)), nothing))
	return ir.Apply(l.at, ir.MakeComplex, z.Type(), ir.Pick(left, smaller, larger), l.math("copysign", ir.Pick(left, larger, smaller), ir.PartOf(z, true)))
}

// complexExp multiplies by two halves, since the whole factor overflows before the result does.
func (l *lowerer) complexExp(z ir.Expr) ir.Expr {
	t, angle := z.Type().Part(), l.freeze(ir.PartOf(z, true))
	half := l.freeze(l.math("exp", ir.Times(ir.PartOf(z, false), ir.Float(t, 0.5))))
	level := ir.Binary(ir.Equal, angle, ir.Float(t, 0))
	scaled := func(x, by ir.Expr) ir.Expr { return ir.Apply(l.at, ir.Paren, t, ir.Times(ir.Times(by, x), by)) }
	return ir.Apply(l.at, ir.MakeComplex, z.Type(), scaled(l.math("cos", angle), half),
		scaled(l.math("sin", angle), l.freeze(ir.Pick(level, ir.Float(t, 1), half))))
}
