package intrinsic

import (
	"math/big"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
)

func mathRows() []Procedure {
	float, real := []arg{{"x", floats}}, []arg{{"x", reals}}
	point := []arg{{"y", reals}, {"x", reals | like}}
	order := []arg{{"n", integers}, {"x", reals}}
	orders := []arg{{"n1", integers | scalar}, {"n2", integers | scalar}, {"x", reals | scalar}}
	const degrees, halfTurns = 180, 1
	return []Procedure{
		{Name: "sqrt", class: direct, args: float, passed: reals, expand: mathCall("sqrt")},
		{Name: "exp", class: direct, args: float, passed: reals, expand: mathCall("exp")},
		{Name: "log", class: direct, args: float, expand: mathCall("log")},
		{Name: "log10", class: direct, args: real, expand: mathCall("log10")},
		{Name: "sin", class: direct, args: float, passed: reals, expand: mathCall("sin")},
		{Name: "cos", class: direct, args: float, passed: reals, expand: mathCall("cos")},
		{Name: "tan", class: direct, args: float, passed: reals, expand: mathCall("tan")},
		{Name: "asin", class: direct, args: float, passed: reals, expand: mathCall("asin")},
		{Name: "acos", class: direct, args: float, passed: reals, expand: mathCall("acos")},
		{Name: "atan", class: direct, args: float, passed: reals, expand: mathCall("atan")},
		{Name: "atan", class: direct, args: point, expand: mathCall("atan2")},
		{Name: "atan2", class: direct, args: point, passed: reals, expand: mathCall("atan2")},
		{Name: "sinh", class: direct, args: float, passed: reals, expand: mathCall("sinh")},
		{Name: "cosh", class: direct, args: float, passed: reals, expand: mathCall("cosh")},
		{Name: "tanh", class: direct, args: float, passed: reals, expand: mathCall("tanh")},
		{Name: "asinh", class: direct, since: diag.F2008, args: float, passed: reals, expand: mathCall("asinh")},
		{Name: "acosh", class: direct, since: diag.F2008, args: float, passed: reals, expand: mathCall("acosh")},
		{Name: "atanh", class: direct, since: diag.F2008, args: float, passed: reals, expand: mathCall("atanh")},
		{Name: "hypot", class: direct, since: diag.F2008, args: []arg{{"x", reals}, {"y", reals | like}}, expand: mathCall("hypot")},
		{Name: "erf", class: direct, since: diag.F2008, args: real, passed: reals, expand: mathCall("erf")},
		{Name: "erfc", class: direct, since: diag.F2008, args: real, passed: reals, expand: mathCall("erfc")},
		{Name: "erfc_scaled", class: elemental, since: diag.F2008, args: real, expand: expandErfcScaled, fold: foldErfcScaled},
		{Name: "gamma", class: direct, since: diag.F2008, args: real, expand: mathCall("tgamma")},
		{Name: "log_gamma", class: direct, since: diag.F2008, args: real, expand: mathCall("lgamma")},
		{Name: "cotan", class: direct, since: extension, args: float, expand: expandCotan},

		{Name: "bessel_j0", class: elemental, since: diag.F2008, args: real, expand: bessel("j0"), fold: foldBessel(bigmath.BesselJ, 0)},
		{Name: "bessel_j1", class: elemental, since: diag.F2008, args: real, expand: bessel("j1"), fold: foldBessel(bigmath.BesselJ, 1)},
		{Name: "bessel_y0", class: elemental, since: diag.F2008, args: real, expand: bessel("y0"), fold: foldBessel(bigmath.BesselY, 0)},
		{Name: "bessel_y1", class: elemental, since: diag.F2008, args: real, expand: bessel("y1"), fold: foldBessel(bigmath.BesselY, 1)},
		{Name: "bessel_jn", class: elemental, since: diag.F2008, args: order, check: checkOrders, result: lastType, expand: bessel("jn"), fold: foldBessel(bigmath.BesselJ, 0)},
		{Name: "bessel_yn", class: elemental, since: diag.F2008, args: order, check: checkOrders, result: lastType, expand: bessel("yn"), fold: foldBessel(bigmath.BesselY, 0)},
		{Name: "bessel_jn", class: transformational, args: orders, check: checkOrders, build: besselRange},
		{Name: "bessel_yn", class: transformational, args: orders, check: checkOrders, build: besselRange},

		{Name: "sind", class: elemental, since: diag.F2023, args: real, expand: angleUnit(degrees).sin},
		{Name: "cosd", class: elemental, since: diag.F2023, args: real, expand: angleUnit(degrees).cos},
		{Name: "tand", class: elemental, since: diag.F2023, args: real, expand: angleUnit(degrees).tan},
		{Name: "cotand", class: elemental, since: extension, args: real, expand: angleUnit(degrees).cotan},
		{Name: "asind", class: direct, since: diag.F2023, args: real, expand: angleUnit(degrees).inverse("asin")},
		{Name: "acosd", class: direct, since: diag.F2023, args: real, expand: angleUnit(degrees).inverse("acos")},
		{Name: "atand", class: direct, since: diag.F2023, args: real, expand: angleUnit(degrees).inverse("atan")},
		{Name: "atand", class: direct, args: point, expand: angleUnit(degrees).inverse("atan2")},
		{Name: "atan2d", class: direct, since: diag.F2023, args: point, expand: angleUnit(degrees).inverse("atan2")},
		{Name: "sinpi", class: elemental, since: diag.F2023, args: real, expand: angleUnit(halfTurns).sin},
		{Name: "cospi", class: elemental, since: diag.F2023, args: real, expand: angleUnit(halfTurns).cos},
		{Name: "tanpi", class: elemental, since: diag.F2023, args: real, expand: angleUnit(halfTurns).tan},
		{Name: "asinpi", class: direct, since: diag.F2023, args: real, expand: angleUnit(halfTurns).inverse("asin")},
		{Name: "acospi", class: direct, since: diag.F2023, args: real, expand: angleUnit(halfTurns).inverse("acos")},
		{Name: "atanpi", class: direct, since: diag.F2023, args: real, expand: angleUnit(halfTurns).inverse("atan")},
		{Name: "atanpi", class: direct, args: point, expand: angleUnit(halfTurns).inverse("atan2")},
		{Name: "atan2pi", class: direct, since: diag.F2023, args: point, expand: angleUnit(halfTurns).inverse("atan2")},
	}
}

func lastType(k *call) ir.Type { return k.args[len(k.args)-1].Type() }

func expandCotan(x *operands) ir.Expr {
	return x.op(ir.Div, x.as(x.result, ir.I64(1)), x.math("tan", x.args...))
}

func expandErfcScaled(x *operands) ir.Expr {
	if x.result.Kind <= 8 {
		return x.library("ferry_erfc_scaled_8", ir.Real64, x.as(ir.Real64, x.args[0]))
	}
	quad := ir.Type{Category: ir.Real, Kind: 16}
	return x.library("ferry_erfc_scaled_16", quad, x.as(quad, x.args[0]))
}

func foldErfcScaled(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	if !fold.IsFinite(e.Args[0]) {
		return nil
	}
	return f.Result(e.Info, bigmath.ErfcScaled(fold.BigFloat(e.Args[0])))
}

func checkOrders(k *call) {
	for i := range len(k.args) - 1 {
		k.within(i, 0, unbounded)
		k.args[i] = k.convert(ir.Int32, k.args[i])
	}
}

func bessel(name string) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		suffix := [...]string{4: "f", 10: "l", 16: "f128"}[x.result.Kind]
		return x.library(name+suffix, x.result, x.args...)
	}
}

// foldBessel takes the order from the first of two arguments, if there are two.
func foldBessel(function func(int64, *big.Float) *big.Float, order int64) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return func(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
		n, x := order, e.Args[len(e.Args)-1]
		if len(e.Args) == 2 {
			n, _ = ir.IntValue(e.Args[0])
		}
		if !fold.IsFinite(x) || n < 0 || n > bigmath.MaxBessel || bigmath.Abs(fold.BigFloat(x)).Cmp(bigmath.Int(bigmath.MaxBessel)) > 0 {
			return nil
		}
		return f.Result(e.Info, function(n, fold.BigFloat(x)))
	}
}

// besselRange returns [(bessel(n, x), n = n1, n2)].
func besselRange(k *call) ir.Expr {
	n, each := ir.Temp("n", ir.Int32), ir.Info{At: k.at, Of: lastType(k)}
	item := &ir.Intrinsic{Info: each, Name: k.p.Name, Args: []ir.Expr{ir.Ref(k.at, n), k.args[2]}, Elemental: true}
	all := ir.Info{At: k.at, Of: each.Of, Extents: ir.Shape{ir.Unknown}}
	loop := &ir.ImpliedDo{Info: all, Var: n, From: k.args[0], To: k.args[1], Items: []ir.Expr{item}}
	return k.Fold.Expr(&ir.ArrayValue{Info: all, Items: []ir.Expr{loop}})
}

// angleUnit is the measure of half a turn.
type angleUnit int

// share returns the measure of one of so many equal parts of half a turn.
func (u angleUnit) share(t ir.Type, parts int64) ir.Expr {
	return nearest(t, bigmath.Div(bigmath.Int(int64(u)), bigmath.Int(parts)))
}

func (u angleUnit) inverse(name string) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		halfTurns := x.op(ir.Paren, x.op(ir.Div, x.math(name, x.args...), nearest(x.result, bigmath.Pi())))
		return x.with(ir.Mul, halfTurns, int(u))
	}
}

func (u angleUnit) sin(x *operands) ir.Expr   { return u.shiftedSin(x, 0) }
func (u angleUnit) cos(x *operands) ir.Expr   { return u.shiftedSin(x, 1) }
func (u angleUnit) tan(x *operands) ir.Expr   { return x.op(ir.Div, u.sin(x), u.cos(x)) }
func (u angleUnit) cotan(x *operands) ir.Expr { return x.op(ir.Div, u.cos(x), u.sin(x)) }

// shiftedSin returns the sine of the argument plus some quarter turns. It takes whole
// quarter turns off exactly, so that the sine of 180 degrees is 0 and that of 30 is 0.5.
func (u angleUnit) shiftedSin(x *operands, shift int) ir.Expr {
	t := x.result
	angle := x.with(ir.Rem, x.args[0], 2*int(u))
	quarters := x.math("round", x.op(ir.Div, angle, u.share(t, 2)))
	rest := x.op(ir.Paren, x.op(ir.Sub, angle, x.op(ir.Mul, quarters, u.share(t, 2))))
	radians := x.op(ir.Mul, rest, nearest(t, bigmath.Div(bigmath.Pi(), bigmath.Int(int64(u)))))

	cos := x.math("cos", radians)
	sin := ir.Pick(x.op(ir.Equal, x.abs(rest), u.share(t, 4)), x.math("copysign", cos, rest), x.math("sin", radians))
	if u%6 == 0 {
		sin = ir.Pick(x.op(ir.Equal, x.abs(rest), u.share(t, 6)), x.math("copysign", ir.Float(t, 0.5), rest), sin)
	}
	quadrant := x.with(ir.Rem, x.with(ir.Add, quarters, 4+shift), 4)
	size := ir.Pick(x.with(ir.Equal, x.with(ir.Rem, quadrant, 2), 1), cos, sin)
	sign := ir.Pick(x.with(ir.Less, quadrant, 2), number(t, 1), number(t, -1))
	return x.with(ir.Add, x.op(ir.Mul, sign, size), 0) // adding zero turns -0 into 0
}
