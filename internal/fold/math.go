package fold

import (
	"math/big"

	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
)

// mathFunction is a function of the C library, by its name for double.
type mathFunction struct {
	name    string
	unary   func(*big.Float) *big.Float
	binary  func(x, y *big.Float) *big.Float
	complex func(bigmath.Complex) bigmath.Complex
}

var mathFunctions = [...]mathFunction{
	{name: "sqrt", unary: bigmath.Sqrt, complex: bigmath.Complex.Sqrt},
	{name: "exp", unary: bigmath.Exp, complex: bigmath.Complex.Exp},
	{name: "log", unary: bigmath.Log, complex: bigmath.Complex.Log},
	{name: "sin", unary: bigmath.Sin, complex: bigmath.Complex.Sin},
	{name: "cos", unary: bigmath.Cos, complex: bigmath.Complex.Cos},
	{name: "tan", unary: bigmath.Tan, complex: bigmath.Complex.Tan},
	{name: "asin", unary: bigmath.Asin, complex: bigmath.Complex.Asin},
	{name: "acos", unary: bigmath.Acos, complex: bigmath.Complex.Acos},
	{name: "atan", unary: bigmath.Atan, complex: bigmath.Complex.Atan},
	{name: "sinh", unary: bigmath.Sinh, complex: bigmath.Complex.Sinh},
	{name: "cosh", unary: bigmath.Cosh, complex: bigmath.Complex.Cosh},
	{name: "tanh", unary: bigmath.Tanh, complex: bigmath.Complex.Tanh},
	{name: "asinh", unary: bigmath.Asinh, complex: bigmath.Complex.Asinh},
	{name: "acosh", unary: bigmath.Acosh, complex: bigmath.Complex.Acosh},
	{name: "atanh", unary: bigmath.Atanh, complex: bigmath.Complex.Atanh},
	{name: "log10", unary: bigmath.Log10},
	{name: "erf", unary: bigmath.Erf},
	{name: "erfc", unary: bigmath.Erfc},
	{name: "tgamma", unary: bigmath.Gamma},
	{name: "lgamma", unary: bigmath.LogGamma},
	{name: "trunc", unary: bigmath.Trunc},
	{name: "floor", unary: bigmath.Floor},
	{name: "ceil", unary: bigmath.Ceil},
	{name: "round", unary: bigmath.Round},
	{name: "logb", unary: logb},
	{name: "atan2", binary: bigmath.Atan2},
	{name: "hypot", binary: bigmath.Hypot},
	{name: "ldexp", binary: ldexp},
}

func logb(x *big.Float) *big.Float {
	if x.Sign() == 0 {
		return nil
	}
	return bigmath.Int(int64(x.MantExp(nil) - 1))
}

func ldexp(x, by *big.Float) *big.Float {
	n, _ := by.Int64()
	return bigmath.Scale(x, int(n))
}

func findMath(name string) mathFunction {
	for _, function := range &mathFunctions {
		if function.name == name {
			return function
		}
	}
	return mathFunction{}
}

func (f *Folder) realMath(name string, info ir.Info, args []ir.Expr) ir.Expr {
	switch function := findMath(name); {
	case function.unary != nil:
		return f.Result(info, function.unary(BigFloat(args[0])))
	case function.binary != nil:
		return f.Result(info, function.binary(BigFloat(args[0]), asFloat(args[1])))
	}
	return nil
}

func (f *Folder) complexMath(name string, info ir.Info, z bigmath.Complex) ir.Expr {
	if name == "fabs" {
		return f.Rounded(info, bigmath.Hypot(z.Re, z.Im))
	}
	function := findMath(name)
	if function.complex == nil {
		return nil
	}
	if z = function.complex(z); z.Re == nil {
		return f.Result(info, nil)
	}
	return f.roundedComplex(info, z)
}

// Result returns the rounded result of a function of package bigmath, and reports one that is undefined.
func (f *Folder) Result(info ir.Info, x *big.Float) ir.Expr {
	if x == nil {
		return f.fail(info, "the function is not defined for this argument")
	}
	return f.Rounded(info, x)
}
