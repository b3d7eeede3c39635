package bigmath

import "math/big"

// Complex is a complex number. Its parts are nil where a real result would be.
type Complex struct{ Re, Im *big.Float }

func fromReal(x num) Complex { return Complex{x, Int(0)} }

func (z Complex) isZero() bool { return z.Re.Sign() == 0 && z.Im.Sign() == 0 }

func (z Complex) timesI() Complex { return Complex{Neg(z.Im), z.Re} }

func (z Complex) overI() Complex {
	if z.Re == nil {
		return z
	}
	return Complex{z.Im, Neg(z.Re)}
}

// Add returns z + w.
func (z Complex) Add(w Complex) Complex { return Complex{Add(z.Re, w.Re), Add(z.Im, w.Im)} }

// Sub returns z - w.
func (z Complex) Sub(w Complex) Complex { return Complex{Sub(z.Re, w.Re), Sub(z.Im, w.Im)} }

// Mul returns z * w.
func (z Complex) Mul(w Complex) Complex {
	return Complex{Sub(Mul(z.Re, w.Re), Mul(z.Im, w.Im)), Add(Mul(z.Re, w.Im), Mul(z.Im, w.Re))}
}

// Div returns z / w.
func (z Complex) Div(w Complex) Complex {
	norm := Add(Mul(w.Re, w.Re), Mul(w.Im, w.Im))
	product := z.Mul(Complex{w.Re, Neg(w.Im)})
	return Complex{Div(product.Re, norm), Div(product.Im, norm)}
}

// Pow returns z**w.
func (z Complex) Pow(w Complex) Complex {
	switch {
	case w.Im.Sign() == 0 && w.Re.IsInt():
		n, _ := w.Re.Int(nil)
		result := power(z, fromReal(Int(1)), n, Complex.Mul)
		if n.Sign() < 0 {
			return fromReal(Int(1)).Div(result)
		}
		return result
	case !z.isZero():
		return w.Mul(z.Log()).Exp()
	case w.Re.Sign() > 0:
		return fromReal(Int(0))
	}
	return Complex{}
}

// Sqrt returns the principal square root.
func (z Complex) Sqrt() Complex {
	if z.isZero() {
		return Complex{Int(0), z.Im}
	}
	larger := Sqrt(Scale(Add(Abs(z.Re), Hypot(z.Re, z.Im)), -1))
	smaller := Div(Abs(z.Im), Scale(larger, 1))
	if z.Re.Sign() < 0 {
		larger, smaller = smaller, larger
	}
	return Complex{larger, CopySign(smaller, z.Im)}
}

// Exp returns e**z.
func (z Complex) Exp() Complex {
	size := Exp(z.Re)
	return Complex{Mul(size, Cos(z.Im)), Mul(size, Sin(z.Im))}
}

// Log returns the principal logarithm.
func (z Complex) Log() Complex {
	if z.isZero() {
		return Complex{}
	}
	return Complex{Log(Hypot(z.Re, z.Im)), Atan2(z.Im, z.Re)}
}

// Sinh returns the hyperbolic sine.
func (z Complex) Sinh() Complex {
	return Complex{Mul(Sinh(z.Re), Cos(z.Im)), Mul(Cosh(z.Re), Sin(z.Im))}
}

// Cosh returns the hyperbolic cosine.
func (z Complex) Cosh() Complex {
	return Complex{Mul(Cosh(z.Re), Cos(z.Im)), Mul(Sinh(z.Re), Sin(z.Im))}
}

// Tanh returns the hyperbolic tangent.
func (z Complex) Tanh() Complex {
	sinh, cos := Sinh(z.Re), Cos(z.Im)
	norm := Add(Mul(sinh, sinh), Mul(cos, cos))
	return Complex{Div(Mul(sinh, Cosh(z.Re)), norm), Div(Mul(Sin(z.Im), cos), norm)}
}

// Sin returns the sine.
func (z Complex) Sin() Complex { return z.timesI().Sinh().overI() }

// Cos returns the cosine.
func (z Complex) Cos() Complex { return z.timesI().Cosh() }

// Tan returns the tangent.
func (z Complex) Tan() Complex { return z.timesI().Tanh().overI() }

// roots returns sqrt(1-z) and sqrt(1+z). The inverse functions are built from them as
// in Kahan's "Branch Cuts for Complex Elementary Functions", which honours signed zeros.
func (z Complex) roots() (minus, plus Complex) {
	return Complex{Sub(Int(1), z.Re), Neg(z.Im)}.Sqrt(), Complex{Add(Int(1), z.Re), z.Im}.Sqrt()
}

// Asin returns the arc sine.
func (z Complex) Asin() Complex {
	m, p := z.roots()
	return Complex{Atan2(z.Re, m.Mul(p).Re), Asinh(Sub(Mul(m.Re, p.Im), Mul(m.Im, p.Re)))}
}

// Acos returns the arc cosine.
func (z Complex) Acos() Complex {
	m, p := z.roots()
	return Complex{Scale(Atan2(m.Re, p.Re), 1), Asinh(Sub(Mul(p.Re, m.Im), Mul(p.Im, m.Re)))}
}

// Atan returns the arc tangent.
func (z Complex) Atan() Complex { return z.timesI().Atanh().overI() }

// Asinh returns the inverse hyperbolic sine.
func (z Complex) Asinh() Complex { return z.timesI().Asin().overI() }

// Acosh returns the inverse hyperbolic cosine.
func (z Complex) Acosh() Complex {
	w := z.Acos()
	return Complex{Abs(w.Im), CopySign(w.Re, z.Im)}
}

// Atanh returns the inverse hyperbolic tangent.
func (z Complex) Atanh() Complex {
	twiceRe := Div(Scale(z.Re, 1), Add(Int(1), Add(Mul(z.Re, z.Re), Mul(z.Im, z.Im))))
	if twiceRe = Atanh(twiceRe); twiceRe == nil {
		return Complex{}
	}
	twiceIm := Atan2(Scale(z.Im, 1), Sub(Sub(Int(1), Mul(z.Re, z.Re)), Mul(z.Im, z.Im)))
	return Complex{Scale(twiceRe, -1), Scale(twiceIm, -1)}
}
