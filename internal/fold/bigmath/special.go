package bigmath

import "math/big"

// From here on the continued fraction for erfc converges fast, and 1 - erf would cancel.
const erfcThreshold = 6

// Erf returns the error function of x.
func Erf(x *big.Float) *big.Float {
	if Abs(x).Cmp(Int(erfcThreshold)) >= 0 {
		return CopySign(Sub(Int(1), Erfc(Abs(x))), x)
	}
	twiceSquare := Scale(Mul(x, x), 1)
	sum := series(x, func(term num, k int64) { term.Mul(term, twiceSquare).Quo(term, Int(2*k+1)) })
	return Div(Scale(sum, 1), Mul(Sqrt(pi()), Exp(Mul(x, x))))
}

// Erfc returns 1 - Erf(x).
func Erfc(x *big.Float) *big.Float {
	if x.Cmp(Int(erfcThreshold)) < 0 {
		return Sub(Int(1), Erf(x))
	}
	return Div(ErfcScaled(x), Exp(Mul(x, x)))
}

// ErfcScaled returns Exp(x*x) * Erfc(x).
func ErfcScaled(x *big.Float) *big.Float {
	if x.Cmp(Int(erfcThreshold)) < 0 {
		return Mul(Exp(Mul(x, x)), Erfc(x))
	}
	fraction := x
	for k := int64(120); k > 0; k-- {
		fraction = Add(x, Div(Scale(Int(k), -1), fraction))
	}
	return Div(Int(1), Mul(fraction, Sqrt(pi())))
}

// Gamma returns the gamma function of x.
func Gamma(x *big.Float) *big.Float {
	logarithm := LogGamma(x)
	switch {
	case logarithm == nil:
		return nil
	case x.Sign() < 0:
		return CopySign(Exp(logarithm), Sin(Mul(pi(), x)))
	}
	return Exp(logarithm)
}

// LogGamma returns the logarithm of the magnitude of Gamma(x).
func LogGamma(x *big.Float) *big.Float {
	switch {
	case x.Sign() <= 0 && x.IsInt():
		return nil
	case x.Sign() < 0:
		return Sub(Log(Div(pi(), Abs(Sin(Mul(pi(), x))))), LogGamma(Sub(Int(1), x)))
	case x.Cmp(Int(1)) == 0 || x.Cmp(Int(2)) == 0:
		return Int(0)
	}
	// Stirling's series is good enough once the recurrence has carried x this far.
	const far = 1024
	product := Int(1)
	for x.Cmp(Int(far)) < 0 {
		product, x = Mul(product, x), Add(x, Int(1))
	}
	sum := Add(Sub(Mul(Sub(x, big.NewFloat(0.5)), Log(x)), x), Scale(Log(Scale(pi(), 1)), -1))
	oddPower := x
	for _, c := range [][2]int64{
		{1, 12}, {-1, 360}, {1, 1260}, {-1, 1680}, {1, 1188}, {-691, 360360}, {1, 156}, {-3617, 122400},
		{43867, 244188}, {-174611, 125400}, {77683, 5796}, {-236364091, 1506960},
	} {
		sum = Add(sum, Div(Int(c[0]), Mul(Int(c[1]), oddPower)))
		oddPower = Mul(oddPower, Mul(x, x))
	}
	return Sub(sum, Log(product))
}

// MaxBessel bounds the order and the argument of the Bessel functions, whose cost grows with both.
const MaxBessel = 2000

// besselSeries returns the sum over k of (-1)**k (x/2)**(2k+n) / (k! (k+n)!), and the
// same sum with each term times H(k) + H(k+n), where H gives the harmonic numbers.
func besselSeries(n int64, x num) (plain, weighted num) {
	size, _ := Abs(x).Int64()
	half := widen(Scale(x, -1), Precision+2*uint(size)) // the terms cancel
	one := widen(Int(1), half.Prec())
	first, harmonic := one, Int(0)
	for k := int64(1); k <= n; k++ {
		first, harmonic = Div(Mul(first, half), Int(k)), Add(harmonic, Div(one, Int(k)))
	}
	square := Neg(Mul(half, half))
	weighted = Mul(first, harmonic)
	plain = series(first, func(term num, k int64) {
		term.Mul(term, square).Quo(term, Int(k*(k+n)))
		harmonic = Add(harmonic, Add(Div(one, Int(k)), Div(one, Int(k+n))))
		weighted = Add(weighted, Mul(term, harmonic))
	})
	return plain, weighted
}

// BesselJ returns the Bessel function of the first kind, of order n >= 0.
func BesselJ(n int64, x *big.Float) *big.Float {
	j, _ := besselSeries(n, x)
	return j
}

// BesselY returns the Bessel function of the second kind, of order n >= 0.
func BesselY(n int64, x *big.Float) *big.Float {
	if x.Sign() <= 0 {
		return nil
	}
	euler, _ := fresh(x, x).SetString("0.577215664901532860606512090082402431042159335939923598805767")
	half := Scale(x, -1)
	j, weighted := besselSeries(n, x)
	sum := Sub(Scale(Mul(Add(Log(half), euler), j), 1), weighted)

	// The finite part: (n-k-1)! / k! * (x/2)**(2k-n) for k below n.
	term := Div(Int(1), half)
	for k := int64(1); k < n; k++ {
		term = Div(Mul(term, Int(k)), half)
	}
	for k := range n {
		sum = Sub(sum, term)
		term = Div(Mul(term, Mul(half, half)), Int((k+1)*max(n-k-1, 1)))
	}
	return Div(sum, pi())
}
