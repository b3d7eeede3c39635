package intrinsic

import (
	"math"
	"slices"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
)

func modelRows() []Procedure {
	only := func(types trait) []arg { return []arg{{"x", types | unread}} }
	real, scaled := []arg{{"x", reals}}, []arg{{"x", reals}, {"i", integers}}
	return []Procedure{
		{Name: "kind", class: inquiry, args: only(intrinsics), build: property(func(t ir.Type) int { return int(t.Kind) })},
		{Name: "radix", class: inquiry, args: only(integers | reals), build: property(func(ir.Type) int { return 2 })},
		{Name: "digits", class: inquiry, args: only(integers | reals), build: property(digits)},
		{Name: "range", class: inquiry, args: only(numbers), build: property(decimalRange)},
		{Name: "precision", class: inquiry, args: only(floats), build: property(func(t ir.Type) int { return fold.ModelOf(t.Kind).Precision })},
		{Name: "minexponent", class: inquiry, args: only(reals), build: property(func(t ir.Type) int { return fold.ModelOf(t.Kind).MinExponent })},
		{Name: "maxexponent", class: inquiry, args: only(reals), build: property(func(t ir.Type) int { return fold.ModelOf(t.Kind).MaxExponent })},
		{Name: "huge", class: inquiry, args: only(integers | reals), build: landmark(huge)},
		{Name: "tiny", class: inquiry, args: only(reals), build: landmark(tiny)},
		{Name: "epsilon", class: inquiry, args: only(reals), build: landmark(func(t ir.Type) ir.Expr { return powerOfTwo(t, 1-digits(t)) })},
		{Name: "bit_size", class: inquiry, args: []arg{{"i", integers | unread}}, build: landmark(func(t ir.Type) ir.Expr { return number(t, bitSize(t)) })},

		{Name: "exponent", class: elemental, args: real, result: integerResult, expand: expandExponent},
		{Name: "fraction", class: elemental, args: real, expand: expandFraction},
		{Name: "spacing", class: elemental, args: real, expand: expandSpacing},
		{Name: "rrspacing", class: elemental, args: real, expand: expandRrspacing},
		{Name: "scale", class: direct, args: scaled, expand: expandScale},
		{Name: "set_exponent", class: elemental, args: scaled, expand: expandSetExponent},
		{Name: "nearest", class: elemental, args: []arg{{"x", reals}, {"s", reals}}, check: checkDivisor, expand: expandNearest},

		{Name: "selected_int_kind", class: elemental, args: []arg{{"r", integers | scalar}}, check: absentAsZero, result: integerResult, expand: expandIntKind},
		{Name: "selected_logical_kind", class: elemental, since: diag.F2023, args: []arg{{"bits", integers | scalar}}, check: absentAsZero, result: integerResult, expand: expandLogicalKind},
		selectedRealKind("selected_real_kind"),
	}
}

func selectedRealKind(name string) Procedure {
	const wish = integers | scalar | optional
	return Procedure{
		Name: name, class: elemental, args: []arg{{"p", wish}, {"r", wish}, {"radix", wish}},
		check: checkRealKind, result: integerResult, expand: expandRealKind,
	}
}

// property is an inquiry that gives a default integer for a type.
func property(of func(ir.Type) int) func(*call) ir.Expr {
	return func(k *call) ir.Expr { return number(k.integer(), of(k.args[0].Type())) }
}

// landmark is an inquiry that gives a value of the type itself.
func landmark(of func(ir.Type) ir.Expr) func(*call) ir.Expr {
	return func(k *call) ir.Expr { return of(k.args[0].Type()) }
}

func bitSize(t ir.Type) int { return 8 * int(t.Kind) }

func digits(t ir.Type) int {
	if t.Category == ir.Integer {
		return bitSize(t) - 1
	}
	return fold.ModelOf(t.Kind).Digits
}

func decimalRange(t ir.Type) int {
	if t.Category == ir.Integer {
		return int(float64(digits(t)) * math.Log10(2))
	}
	return fold.ModelOf(t.Kind).Range
}

// exponent returns the exponent of a finite argument, as an Int32.
func (x *operands) exponent() ir.Expr {
	a := x.args[0]
	m, exponent := fold.ModelOf(a.Type().Kind), x.with(ir.Add, x.as(ir.Int32, x.math("logb", a)), 1)
	if bits, raised := x.normalBits(); bits != nil {
		field := x.with(ir.And, x.as(ir.Int32, x.with(ir.ShiftRight, bits, m.Digits-1)), 2*m.MaxExponent-1)
		exponent = x.op(ir.Add, field, ir.Pick(raised, number(ir.Int32, m.MinExponent-1-m.Digits), number(ir.Int32, m.MinExponent-1)))
	}
	return ir.Pick(x.with(ir.Equal, a, 0), number(ir.Int32, 0), exponent)
}

// normalBits returns the bits of a single or double argument, raised by its count of digits if it is subnormal. Others give nil.
func (x *operands) normalBits() (bits, raised ir.Expr) {
	a, t := x.args[0], x.args[0].Type()
	if t.Kind != 4 && t.Kind != 8 {
		return nil, nil
	}
	raised = x.op(ir.Less, x.bitsOf(x.abs(a)), x.bitsOf(tiny(t)))
	return x.bitsOf(x.op(ir.Mul, a, ir.Pick(raised, powerOfTwo(t, digits(t)), number(t, 1)))), raised
}

// ifFinite returns value for a finite argument, and otherwise a NaN.
func (x *operands) ifFinite(value ir.Expr) ir.Expr {
	return ir.Pick(x.isFinite(x.args[0]), value, ir.Float(x.result, math.NaN()))
}

// ldexp clamps a wide count, since beyond the clamp every result is zero or infinite.
func (x *operands) ldexp(e, count ir.Expr) ir.Expr {
	const beyond = 1 << 16
	if count.Type().Kind > 4 {
		count = x.with(ir.Max, x.with(ir.Min, count, beyond), -beyond)
	}
	return x.math("ldexp", e, x.as(ir.Int32, count))
}

func expandExponent(x *operands) ir.Expr {
	return ir.Pick(x.isFinite(x.args[0]), x.as(x.result, x.exponent()), huge(x.result))
}

func expandFraction(x *operands) ir.Expr {
	a, m := x.args[0], fold.ModelOf(x.result.Kind)
	bits, _ := x.normalBits()
	if bits == nil {
		return x.ifFinite(x.ldexp(a, x.op(ir.Neg, x.exponent())))
	}
	field, half := (2*m.MaxExponent-1)<<(m.Digits-1), (1-m.MinExponent)<<(m.Digits-1)
	fraction := x.fromBits(x.with(ir.Or, x.with(ir.And, bits, ^field), half))
	return x.ifFinite(ir.Pick(x.with(ir.Equal, a, 0), a, fraction))
}

func expandSpacing(x *operands) ir.Expr {
	m := fold.ModelOf(x.result.Kind)
	gap := x.ldexp(number(x.result, 1), x.with(ir.Max, x.with(ir.Sub, x.exponent(), m.Digits), m.MinExponent-1))
	return x.ifFinite(ir.Pick(x.with(ir.Equal, x.args[0], 0), tiny(x.result), gap))
}

func expandRrspacing(x *operands) ir.Expr {
	return x.op(ir.Mul, x.abs(expandFraction(x)), powerOfTwo(x.result, digits(x.result)))
}

func expandScale(x *operands) ir.Expr       { return x.ldexp(x.args[0], x.args[1]) }
func expandSetExponent(x *operands) ir.Expr { return x.ldexp(expandFraction(x), x.args[1]) }

// expandNearest counts in the bits, since those of neighbours of one sign differ by one.
func expandNearest(x *operands) ir.Expr {
	a, s := x.args[0], x.args[1]
	goal := x.as(x.result, x.math("copysign", ir.Float(s.Type(), math.Inf(1)), s))
	if ir.IsConstant(a) || x.result.Kind > 8 {
		return x.math("nextafter", a, goal)
	}
	bits := x.bitsOf(ir.Pick(x.with(ir.Equal, a, 0), x.math("copysign", a, goal), a))
	inwards := x.with(ir.Less, x.op(ir.Xor, bits, x.bitsOf(goal)), 0)
	next := x.op(ir.Add, bits, ir.Pick(inwards, number(bits.Type(), -1), number(bits.Type(), 1)))
	return ir.Pick(x.op(ir.Or, x.isNaN(a), x.op(ir.Equal, a, goal)), a, x.fromBits(next))
}

func absentAsZero(k *call) {
	for i := range k.args {
		k.args[i] = k.orDefault(i, ir.I64(0))
	}
}

// firstKind returns the smallest kind of a category that suits, or else otherwise.
func (x *operands) firstKind(c ir.Category, suits func(ir.Type) ir.Expr, otherwise ir.Expr) ir.Expr {
	for _, kind := range slices.Backward(fold.Kinds(c)) {
		otherwise = ir.Pick(suits(ir.Type{Category: c, Kind: kind}), number(x.result, int(kind)), otherwise)
	}
	return otherwise
}

func expandIntKind(x *operands) ir.Expr {
	suits := func(t ir.Type) ir.Expr { return x.with(ir.LessEqual, x.args[0], decimalRange(t)) }
	return x.firstKind(ir.Integer, suits, number(x.result, -1))
}

func expandLogicalKind(x *operands) ir.Expr {
	suits := func(t ir.Type) ir.Expr { return x.with(ir.LessEqual, x.args[0], bitSize(t)) }
	return x.firstKind(ir.Logical, suits, number(x.result, -1))
}

func checkRealKind(k *call) {
	k.args[2] = k.orDefault(2, ir.I64(2))
	absentAsZero(k)
}

func expandRealKind(x *operands) ir.Expr {
	p, r, widest := x.args[0], x.args[1], fold.ModelOf(16)
	lacks := func(wish ir.Expr, limit, code int) ir.Expr {
		return ir.Pick(x.with(ir.Greater, wish, limit), number(x.result, code), number(x.result, 0))
	}
	suits := func(t ir.Type) ir.Expr {
		m := fold.ModelOf(t.Kind)
		return x.op(ir.And, x.with(ir.LessEqual, p, m.Precision), x.with(ir.LessEqual, r, m.Range))
	}
	kind := x.firstKind(ir.Real, suits, x.op(ir.Add, lacks(p, widest.Precision, -1), lacks(r, widest.Range, -2)))
	return ir.Pick(x.with(ir.Equal, x.args[2], 2), kind, number(x.result, -5))
}
