package bigmath

import (
	"flag"
	"math"
	"math/big"
	"math/cmplx"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func value(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func TestRealFunctionsAgreeWithPackageMath(t *testing.T) {
	order := func(f func(int64, num) num, n int64) func(num) num { return func(x num) num { return f(n, x) } }
	for _, c := range []struct {
		name      string
		got       func(num) num
		want      func(float64) float64
		low, high float64
	}{
		{"sqrt", Sqrt, math.Sqrt, 0, 1e300}, {"exp", Exp, math.Exp, -700, 700},
		{"log", Log, math.Log, 1e-300, 1e300}, {"log10", Log10, math.Log10, 1e-300, 1e300},
		{"sin", Sin, math.Sin, -1e6, 1e6}, {"cos", Cos, math.Cos, -1e300, 1e300}, {"tan", Tan, math.Tan, -1.5, 1.5},
		{"asin", Asin, math.Asin, -1, 1}, {"acos", Acos, math.Acos, -1, 1}, {"atan", Atan, math.Atan, -1e30, 1e30},
		{"sinh", Sinh, math.Sinh, -700, 700}, {"cosh", Cosh, math.Cosh, -700, 700}, {"tanh", Tanh, math.Tanh, -1e9, 1e9},
		{"asinh", Asinh, math.Asinh, -1e9, 1e9}, {"acosh", Acosh, math.Acosh, 1, 1e9}, {"atanh", Atanh, math.Atanh, -0.99, 0.99},
		{"erf", Erf, math.Erf, -30, 30}, {"erfc", Erfc, math.Erfc, -30, 30}, {"gamma", Gamma, math.Gamma, 1e-9, 170},
		{"floor", Floor, math.Floor, -9, 9}, {"ceil", Ceil, math.Ceil, -9, 9}, {"round", Round, math.Round, -9, 9},
		{"j0", order(BesselJ, 0), math.J0, -80, 80}, {"y1", order(BesselY, 1), math.Y1, 0.01, 80},
		{"j5", order(BesselJ, 5), func(x float64) float64 { return math.Jn(5, x) }, -80, 80},
		{"y5", order(BesselY, 5), func(x float64) float64 { return math.Yn(5, x) }, 0.01, 80},
	} {
		t.Run(c.name, rapid.MakeCheck(func(t *rapid.T) {
			x := rapid.Float64Range(c.low, c.high).Draw(t, "x")
			if got, want := value(c.got(big.NewFloat(x))), c.want(x); math.Abs(got-want) > 1e-11*(math.Abs(want)+0.01) {
				t.Fatalf("got %g, want %g", got, want)
			}
		}))
	}
}

func TestComplexFunctionsAgreeWithPackageCmplx(t *testing.T) {
	for _, c := range []struct {
		name string
		got  func(Complex) Complex
		want func(complex128) complex128
	}{
		{"sqrt", Complex.Sqrt, cmplx.Sqrt}, {"exp", Complex.Exp, cmplx.Exp}, {"log", Complex.Log, cmplx.Log},
		{"sin", Complex.Sin, cmplx.Sin}, {"cos", Complex.Cos, cmplx.Cos}, {"tan", Complex.Tan, cmplx.Tan},
		{"sinh", Complex.Sinh, cmplx.Sinh}, {"cosh", Complex.Cosh, cmplx.Cosh}, {"tanh", Complex.Tanh, cmplx.Tanh},
		{"asin", Complex.Asin, cmplx.Asin}, {"acos", Complex.Acos, cmplx.Acos}, {"atan", Complex.Atan, cmplx.Atan},
		{"asinh", Complex.Asinh, cmplx.Asinh}, {"acosh", Complex.Acosh, cmplx.Acosh}, {"atanh", Complex.Atanh, cmplx.Atanh},
	} {
		for _, z := range []complex128{0.5 + 2i, -3 + 0.25i, -0.5 - 0.5i, 2 - 1i} {
			w := c.got(Complex{big.NewFloat(real(z)), big.NewFloat(imag(z))})
			if got, want := complex(value(w.Re), value(w.Im)), c.want(z); cmplx.Abs(got-want) > 1e-13*cmplx.Abs(want) {
				t.Errorf("%s%g = %g, want %g", c.name, z, got, want)
			}
		}
	}
}

func TestPrecisionExceedsQuad(t *testing.T) {
	half := big.NewFloat(0.5)
	for want, got := range map[string]num{
		"2.718281828459045235360287471352662497757":  Exp(Int(1)),
		"2.302585092994045684017991454684364207601":  Log(Int(10)),
		"3.141592653589793238462643383279502884197":  Scale(Atan(Int(1)), 2),
		"1.772453850905516027298167483341145182798":  Gamma(half),
		"-3.544907701811032054596334966682290365595": Gamma(Neg(half)),
	} {
		if text := got.Text('g', 40); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestUndefinedResultsAreNil(t *testing.T) {
	for i, got := range []num{
		Sqrt(Int(-1)), Log(Int(0)), Asin(Int(2)), Acosh(Int(0)), Atanh(Int(1)), Gamma(Int(-2)), BesselY(0, Int(0)),
		Pow(Int(-2), big.NewFloat(0.5)), Pow(Int(0), Int(-1)), Mod(Int(1), Int(0)),
		fromReal(Int(0)).Log().Re, fromReal(Int(1)).Atanh().Re, Complex{Int(0), Int(1)}.Atan().Re,
	} {
		if got != nil {
			t.Errorf("case %d gave %g", i, got)
		}
	}
}
