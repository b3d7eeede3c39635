package bigmath

import "math/big"

// Sin returns the sine of x.
func Sin(x *big.Float) *big.Float {
	if isTiny(x) {
		return x
	}
	return shiftedSin(x, 0)
}

// Cos returns the cosine of x.
func Cos(x *big.Float) *big.Float { return shiftedSin(x, 1) }

// shiftedSin returns the sine of x plus some quarter turns.
func shiftedSin(x num, quarters int64) num {
	quarter := Scale(pi(), -1)
	if e := x.MantExp(nil); e > Precision/2 {
		quarter = Scale(piTo(uint(e)+2*Precision), -1)
	}
	turns := Round(Div(x, quarter))
	rest := widen(Sub(x, Mul(turns, quarter)), Precision)
	count, _ := turns.Int(nil)
	count.Add(count, big.NewInt(quarters))

	first, odd := Int(1), int64(0)
	if count.Bit(0) == 0 {
		first, odd = rest, 1
	}
	square := Neg(Mul(rest, rest))
	sum := series(first, func(term num, k int64) { term.Mul(term, square).Quo(term, Int((2*k+odd)*(2*k+odd-1))) })
	if count.Bit(1) == 1 {
		return Neg(sum)
	}
	return sum
}

// Tan returns the tangent of x.
func Tan(x *big.Float) *big.Float { return Div(Sin(x), Cos(x)) }

// Atan returns the arc tangent of x.
func Atan(x *big.Float) *big.Float {
	const halvings = 3
	if isTiny(x) {
		return x
	}
	for range halvings {
		x = Div(x, Add(Int(1), Hypot(Int(1), x)))
	}
	return Scale(oddSeries(x, -1), halvings)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x *big.Float) *big.Float {
	switch {
	case y.Sign() == 0 && !x.Signbit():
		return y
	case y.Sign() == 0:
		return CopySign(pi(), y)
	case x.Sign() == 0:
		return CopySign(Scale(pi(), -1), y)
	case x.Sign() < 0:
		return Add(Atan(Div(y, x)), CopySign(pi(), y))
	}
	return Atan(Div(y, x))
}

// otherLeg returns sqrt(1 - x*x).
func otherLeg(x num) num { return Sqrt(Sub(Int(1), Mul(x, x))) }

// Asin returns the arc sine of x.
func Asin(x *big.Float) *big.Float {
	if leg := otherLeg(x); leg != nil {
		return Atan2(x, leg)
	}
	return nil
}

// Acos returns the arc cosine of x.
func Acos(x *big.Float) *big.Float {
	if leg := otherLeg(x); leg != nil {
		return Atan2(leg, x)
	}
	return nil
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x *big.Float) *big.Float {
	if isTiny(x) {
		return x
	}
	return Scale(Sub(Exp(x), Exp(Neg(x))), -1)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x *big.Float) *big.Float { return Scale(Add(Exp(x), Exp(Neg(x))), -1) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x *big.Float) *big.Float { return Div(Sinh(x), Cosh(x)) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x *big.Float) *big.Float {
	if isTiny(x) {
		return x
	}
	return CopySign(Log(Add(Abs(x), Hypot(x, Int(1)))), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x *big.Float) *big.Float {
	if x.Cmp(Int(1)) < 0 {
		return nil
	}
	return Log(Add(x, Sqrt(Sub(Mul(x, x), Int(1)))))
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x *big.Float) *big.Float {
	switch {
	case isTiny(x):
		return x
	case Abs(x).Cmp(Int(1)) >= 0:
		return nil
	}
	return Scale(Log(Div(Add(Int(1), x), Sub(Int(1), x))), -1)
}
