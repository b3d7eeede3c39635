// Package bigmath computes mathematical functions to more than twice the precision of real(16).
//
// Arguments are finite and are never changed. A result is finite, or nil if the
// argument is a pole or lies outside the domain. Magnitudes far beyond the range
// of every kind are clamped, which still rounds to an overflow or to zero.
package bigmath

import (
	"math/big"
	"sync"
)

// Precision is the number of bits in each result.
const Precision = 256

const (
	maxExponent = 1 << 18
	// Below 2**tinyExponent, x*x vanishes beside 1 in every kind.
	tinyExponent = -64
)

type num = *big.Float

func fresh(a, b num) num { return new(big.Float).SetPrec(max(Precision, a.Prec(), b.Prec())) }

// Int returns n as a real.
func Int(n int64) *big.Float { return new(big.Float).SetInt64(n) }

// Add returns a + b.
func Add(a, b *big.Float) *big.Float { return fresh(a, b).Add(a, b) }

// Sub returns a - b.
func Sub(a, b *big.Float) *big.Float { return fresh(a, b).Sub(a, b) }

// Mul returns a * b.
func Mul(a, b *big.Float) *big.Float { return clamp(fresh(a, b).Mul(a, b)) }

// Div returns a / b.
func Div(a, b *big.Float) *big.Float {
	if b.Sign() == 0 {
		return nil
	}
	return fresh(a, b).Quo(a, b)
}

// Neg returns -x.
func Neg(x *big.Float) *big.Float { return new(big.Float).Neg(x) }

// Abs returns the magnitude of x.
func Abs(x *big.Float) *big.Float { return new(big.Float).Abs(x) }

// CopySign returns the magnitude of x with the sign of y.
func CopySign(x, y *big.Float) *big.Float {
	if x.Signbit() != y.Signbit() {
		return Neg(x)
	}
	return x
}

// Scale returns x * 2**n.
func Scale(x *big.Float, n int) *big.Float {
	return new(big.Float).SetMantExp(x, max(-maxExponent, min(n, maxExponent)))
}

func clamp(x num) num {
	if e := x.MantExp(nil); e > maxExponent || e < -maxExponent {
		return Scale(CopySign(Int(1), x), e)
	}
	return x
}

func widen(x num, precision uint) num { return new(big.Float).SetPrec(precision).Set(x) }

func isTiny(x num) bool { return x.Sign() == 0 || x.MantExp(nil) < tinyExponent }

// vanishes reports whether adding term to sum would change nothing.
func vanishes(term, sum num) bool {
	return term.Sign() == 0 || sum.Sign() != 0 && term.MantExp(nil) < sum.MantExp(nil)-int(sum.Prec())
}

// series sums terms from first on. Step turns term k-1 into term k, in place.
func series(first num, step func(term num, k int64)) num {
	term, sum := fresh(first, first).Set(first), fresh(first, first).Set(first)
	for k := int64(1); !vanishes(term, sum); k++ {
		step(term, k)
		sum.Add(sum, term)
	}
	return sum
}

// Trunc returns x without its fraction.
func Trunc(x *big.Float) *big.Float {
	n, _ := x.Int(nil)
	return CopySign(new(big.Float).SetInt(n), x)
}

// Floor returns the greatest whole number that is not above x.
func Floor(x *big.Float) *big.Float {
	whole := Trunc(x)
	if whole.Cmp(x) > 0 {
		return Sub(whole, Int(1))
	}
	return whole
}

// Ceil returns the least whole number that is not below x.
func Ceil(x *big.Float) *big.Float { return Neg(Floor(Neg(x))) }

// Round returns the nearest whole number, away from zero in a tie.
func Round(x *big.Float) *big.Float { return Trunc(Add(x, CopySign(big.NewFloat(0.5), x))) }

// Mod returns the exact remainder of x / y, with the sign of x.
func Mod(x, y *big.Float) *big.Float {
	if y.Sign() == 0 {
		return nil
	}
	bits := uint(max(x.MantExp(nil)-y.MantExp(nil), 0)) + 2*Precision
	return CopySign(Sub(x, Mul(widen(y, bits), Trunc(Div(widen(x, bits), y)))), x)
}

// Sqrt returns the square root of x.
func Sqrt(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return nil
	}
	return fresh(x, x).Sqrt(x)
}

// Hypot returns the length of the vector (x, y).
func Hypot(x, y *big.Float) *big.Float { return Sqrt(Add(Mul(x, x), Mul(y, y))) }

var (
	pi  = sync.OnceValue(func() num { return piTo(2 * Precision) })
	ln2 = sync.OnceValue(func() num { return Scale(oddSeries(Div(Int(1), Int(3)), 1), 1) })
)

// Pi returns the circle's constant, which the caller must not change.
func Pi() *big.Float { return pi() }

// piTo uses Machin's formula.
func piTo(precision uint) num {
	one := widen(Int(1), precision)
	return Sub(Scale(oddSeries(Div(one, Int(5)), -1), 4), Scale(oddSeries(Div(one, Int(239)), -1), 2))
}

// oddSeries returns atanh(x) if sign is 1 and atan(x) if it is -1, for a small x.
func oddSeries(x num, sign int64) num {
	square := Mul(Mul(x, x), Int(sign))
	return series(x, func(term num, k int64) {
		term.Mul(term, square).Mul(term, Int(2*k-1)).Quo(term, Int(2*k+1))
	})
}

// Exp returns e**x.
func Exp(x *big.Float) *big.Float {
	if Abs(x).Cmp(Int(maxExponent)) > 0 {
		return Scale(Int(1), x.Sign()*maxExponent)
	}
	twos, _ := Div(x, ln2()).Int64()
	rest := Sub(x, Mul(Int(twos), ln2()))
	return Scale(series(Int(1), func(term num, k int64) { term.Mul(term, rest).Quo(term, Int(k)) }), int(twos))
}

// Log returns the natural logarithm of x.
func Log(x *big.Float) *big.Float {
	if x.Sign() <= 0 {
		return nil
	}
	twos := Mul(x, big.NewFloat(0.75)).MantExp(nil)
	near1 := Scale(x, -twos)
	return Add(Mul(Int(int64(twos)), ln2()), Scale(oddSeries(Div(Sub(near1, Int(1)), Add(near1, Int(1))), 1), 1))
}

// Log10 returns the decimal logarithm of x.
func Log10(x *big.Float) *big.Float {
	if x.Sign() <= 0 {
		return nil
	}
	return Div(Log(x), Log(Int(10)))
}

// power returns x**|n| by squaring.
func power[T any](x, one T, n *big.Int, mul func(a, b T) T) T {
	n = new(big.Int).Abs(n)
	result := one
	for bit := n.BitLen() - 1; bit >= 0; bit-- {
		result = mul(result, result)
		if n.Bit(bit) == 1 {
			result = mul(result, x)
		}
	}
	return result
}

// Pow returns x**y.
func Pow(x, y *big.Float) *big.Float {
	switch {
	case y.IsInt():
		n, _ := y.Int(nil)
		result := power(x, Int(1), n, Mul)
		if n.Sign() < 0 {
			return Div(Int(1), result)
		}
		return result
	case x.Sign() == 0 && y.Sign() > 0:
		return Int(0)
	case x.Sign() <= 0:
		return nil
	}
	return Exp(Mul(y, Log(x)))
}
