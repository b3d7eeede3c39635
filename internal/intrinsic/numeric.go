package intrinsic

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/fold/bigmath"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

func numericRows() []Procedure {
	rounded := []arg{{"a", reals}, kindArg}
	quotient := []arg{{"a", integers | reals}, {"p", integers | reals | like | mixed}}
	extremes := []arg{{"a1", ordered}, {"a2", ordered | like | mixed}, {"a3", ordered | like | mixed | optional | repeats}}
	parts := []arg{{"x", numbers | boz}, {"y", integers | reals | boz | optional}, kindArg}
	return []Procedure{
		{Name: "int", class: direct, args: []arg{{"a", numbers | boz}, kindArg}, check: bozToResult, result: integerResult, expand: firstOperand},
		{Name: "real", class: direct, args: []arg{{"a", numbers | boz}, kindArg}, check: bozToResult, result: realOrPart, expand: firstOperand},
		{Name: "dble", class: direct, args: []arg{{"a", numbers | boz}}, check: bozToResult, result: doubleResult, expand: firstOperand},
		{Name: "logical", class: direct, args: []arg{{"l", logicals}, kindArg}, result: logicalResult, expand: firstOperand},
		{Name: "cmplx", class: direct, args: parts, check: checkParts, result: complexOf(realResult), expand: expandCmplx},
		{Name: "dcmplx", class: direct, since: extension, args: parts[:2], check: checkParts, result: complexOf(doubleResult), expand: expandCmplx},
		{Name: "complex", class: direct, since: extension, args: []arg{{"x", integers | reals}, {"y", integers | reals}}, result: complexOf(widestReal), expand: expandCmplx},
		{Name: "int2", class: direct, since: extension, args: []arg{{"a", numbers}}, result: fixedResult(ir.Type{Category: ir.Integer, Kind: 2}), expand: firstOperand},
		{Name: "int8", class: direct, since: extension, args: []arg{{"a", numbers}}, result: fixedResult(ir.Int64), expand: firstOperand},
		{Name: "aimag", class: direct, args: []arg{{"z", complexes}}, passed: complexes, result: magnitude, expand: expandAimag},
		{Name: "conjg", class: elemental, args: []arg{{"z", complexes}}, passed: complexes, expand: expandConjg},
		{Name: "abs", class: direct, args: []arg{{"a", numbers}}, passed: reals, result: magnitude, expand: expandAbs},
		{Name: "aint", class: direct, args: rounded, passed: reals, result: firstWithKind, expand: mathCall("trunc")},
		{Name: "anint", class: direct, args: rounded, passed: reals, result: firstWithKind, expand: mathCall("round")},
		{Name: "nint", class: elemental, args: rounded, passed: reals, result: integerResult, expand: expandNint},
		{Name: "floor", class: elemental, args: rounded, result: integerResult, expand: towards(ir.Less, ir.Sub)},
		{Name: "ceiling", class: elemental, args: rounded, result: integerResult, expand: towards(ir.Greater, ir.Add)},
		{Name: "mod", class: direct, args: quotient, passed: integers, check: checkDivisor, expand: operator(ir.Rem)},
		{Name: "modulo", class: elemental, args: quotient, check: checkDivisor, expand: expandModulo},
		{Name: "sign", class: elemental, args: []arg{{"a", integers | reals}, {"b", integers | reals}}, passed: reals, check: checkSign, expand: expandSign},
		{Name: "dim", class: direct, args: []arg{{"x", integers | reals}, {"y", integers | reals | like | mixed}}, passed: reals, expand: expandDim},
		{Name: "dprod", class: direct, args: []arg{{"x", reals | defaultKind}, {"y", reals | like}}, passed: reals, result: doubleResult, expand: expandDprod},
		{Name: "max", class: elemental, args: extremes, result: longest, build: extreme(ir.Max)},
		{Name: "min", class: elemental, args: extremes, result: longest, build: extreme(ir.Min)},
		{Name: "is_iostat_end", class: direct, since: diag.F2003, args: []arg{{"i", integers}}, result: logicalResult, expand: isStatus(abi.StatusEnd)},
		{Name: "is_iostat_eor", class: direct, since: diag.F2003, args: []arg{{"i", integers}}, result: logicalResult, expand: isStatus(abi.StatusEOR)},
		{Name: "isnan", class: elemental, since: extension, args: []arg{{"x", reals}}, result: logicalResult, expand: expandIsNaN},
		{
			Name: "out_of_range", class: elemental, since: diag.F2018,
			args:  []arg{{"x", integers | reals}, {"mold", integers | reals | scalar}, {"round", logicals | scalar | optional}},
			check: checkOutOfRange, result: logicalResult, expand: expandOutOfRange,
		},
	}
}

func magnitude(k *call) ir.Type {
	if t := k.args[0].Type(); t.Category == ir.Complex {
		return t.Part()
	}
	return k.args[0].Type()
}

func realOrPart(k *call) ir.Type {
	if t := k.args[0].Type(); t.Category == ir.Complex {
		return k.withKind(t.Part())
	}
	return realResult(k)
}

func widestReal(k *call) ir.Type {
	if t := commonType(k.args[0].Type(), k.args[1].Type()); t.Category == ir.Real {
		return t
	}
	return k.real()
}

// commonType returns the type in which an operator combines two numbers or two logicals.
func commonType(a, b ir.Type) ir.Type {
	switch {
	case a.Category == ir.Integer && b.Category != ir.Integer:
		return b
	case b.Category == ir.Integer && a.Category != ir.Integer:
		return a
	}
	return ir.Type{Category: max(a.Category, b.Category), Kind: max(a.Kind, b.Kind)}
}

func complexOf(part func(*call) ir.Type) func(*call) ir.Type {
	return func(k *call) ir.Type { return ir.Type{Category: ir.Complex, Kind: part(k).Kind} }
}

// bozToResult reads each BOZ argument of a conversion as bits of the result.
func bozToResult(k *call) {
	for _, i := range k.bozs {
		t := k.resultType()
		if t.Category == ir.Complex {
			t = t.Part()
		}
		if value := fold.FromBOZ(k.args[i], t); value != nil {
			k.args[i] = value
		} else {
			k.unsupported("a constant NaN with this payload")
		}
	}
}

func checkParts(k *call) {
	bozToResult(k)
	if k.args[1] != nil && k.args[0].Type().Category == ir.Complex {
		k.fail(1, "cannot be given when 'x' is complex")
	} else if k.args[1] != nil {
		k.args[1] = k.orDefault(1, number(k.resultType().Part(), 0))
	}
}

func expandCmplx(x *operands) ir.Expr {
	if x.args[1] == nil {
		return x.args[0]
	}
	part := x.result.Part()
	return x.folded(ir.Apply(x.at, ir.MakeComplex, x.result, x.as(part, x.args[0]), x.as(part, x.args[1])))
}

func expandAimag(x *operands) ir.Expr { return x.part(x.args[0], true) }
func expandAbs(x *operands) ir.Expr   { return x.abs(x.args[0]) }
func expandIsNaN(x *operands) ir.Expr { return x.isNaN(x.args[0]) }

func isStatus(status int) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr { return x.with(ir.Equal, x.args[0], status) }
}

func expandConjg(x *operands) ir.Expr {
	return ir.Apply(x.at, ir.MakeComplex, x.result, x.part(x.args[0], false), x.op(ir.Neg, x.part(x.args[0], true)))
}

// expandNint adds the largest number below one half, which the addition rounds up only for a true half.
func expandNint(x *operands) ir.Expr {
	a := x.args[0]
	below1 := bigmath.Sub(bigmath.Int(1), bigmath.Scale(bigmath.Int(1), -fold.ModelOf(a.Type().Kind).Digits))
	return x.op(ir.Add, x.op(ir.Paren, a), x.math("copysign", nearest(a.Type(), bigmath.Scale(below1, -1)), a))
}

// towards truncates, and steps by one if that went the wrong way. Unlike C's floor, it needs no call on any processor.
func towards(wrong, step ir.Op) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		a := x.args[0]
		whole := x.as(x.result, a)
		return x.op(step, whole, x.as(x.result, x.op(wrong, a, x.as(a.Type(), whole))))
	}
}

// nonzero checks that no element of a constant argument is zero.
func (k *call) nonzero(i int) {
	if c := fold.Value(k.args[i]); c != nil {
		zero := number(c.Type(), 0)
		if slices.ContainsFunc(fold.Elements(c), func(e ir.Expr) bool { return fold.Holds(ir.Equal, e, zero) }) {
			k.fail(i, "cannot be zero")
		}
	}
}

func checkDivisor(k *call) { k.nonzero(1) }

func expandModulo(x *operands) ir.Expr {
	p, zero := x.args[1], number(x.result, 0)
	rest := x.op(ir.Rem, x.args...)
	if n, ok := ir.IntValue(p); ok && n > 0 {
		if n&(n-1) == 0 {
			return x.op(ir.And, x.args[0], ir.Int(x.result, n-1))
		}
		return x.op(ir.Add, rest, ir.Pick(x.op(ir.Less, rest, zero), p, zero))
	}
	opposed := x.op(ir.Xor, x.op(ir.Less, rest, zero), x.op(ir.Less, p, zero))
	sum := x.op(ir.Add, rest, ir.Pick(x.op(ir.And, x.op(ir.NotEqual, rest, zero), opposed), p, zero))
	if x.result.Category == ir.Real {
		return x.math("copysign", sum, p)
	}
	return sum
}

func checkSign(k *call) {
	if a, b := k.args[0].Type(), k.args[1].Type(); a.Category != b.Category {
		k.fail(1, "must have the type of 'a', which is %s, not %s", a, b)
	}
}

func expandSign(x *operands) ir.Expr {
	a, b := x.args[0], x.args[1]
	if x.result.Category == ir.Integer {
		return ir.Pick(x.with(ir.Less, b, 0), x.op(ir.Neg, x.abs(a)), x.abs(a))
	}
	if !b.Type().Same(x.result) {
		b = x.as(x.result, x.math("copysign", number(b.Type(), 1), b))
	}
	return x.math("copysign", a, b)
}

func expandDim(x *operands) ir.Expr { return x.with(ir.Max, x.op(ir.Sub, x.args...), 0) }

func expandDprod(x *operands) ir.Expr {
	return x.op(ir.Mul, x.as(x.result, x.args[0]), x.as(x.result, x.args[1]))
}

func longer(a, b ir.Type) ir.Type {
	if a.Len != ir.Unknown && (b.Len == ir.Unknown || b.Len > a.Len) {
		return b
	}
	return a
}

func longest(k *call) ir.Type {
	t := k.args[0].Type()
	for _, e := range k.args {
		t = longer(t, e.Type())
	}
	return t
}

func extreme(op ir.Op) func(*call) ir.Expr {
	return func(k *call) ir.Expr {
		k.args = slices.DeleteFunc(k.args, func(e ir.Expr) bool { return e == nil })
		if slices.ContainsFunc(k.args[2:], func(e ir.Expr) bool { return isDeclared(e, ir.Optional) }) {
			return &ir.Intrinsic{Info: ir.Info{At: k.at, Of: longest(k), Extents: ir.CommonShape(k.args...)}, Name: k.p.Name, Args: k.args, Elemental: true}
		}
		best := k.args[0]
		for _, e := range k.args[1:] {
			best = k.Fold.Expr(ir.Apply(k.at, op, longer(best.Type(), e.Type()), best, e))
		}
		return best
	}
}

func checkOutOfRange(k *call) {
	from, to := k.args[0].Type(), k.args[1].Type()
	if k.args[2] != nil && (from.Category != ir.Real || to.Category != ir.Integer) {
		k.fail(2, "can be given only when 'x' is real and 'mold' is an integer")
	}
	k.args[1], k.args[2] = number(to, 0), k.orDefault(2, ir.Truth(false))
}

func expandOutOfRange(x *operands) ir.Expr {
	value, from, to := x.args[0], x.args[0].Type(), x.args[1].Type()
	switch {
	case from.Category == ir.Real && to.Category == ir.Integer:
		whole := ir.Pick(x.args[2], x.math("round", value), x.math("trunc", value))
		limit := powerOfTwo(from, bitSize(to)-1)
		return x.op(ir.Not, x.op(ir.And, x.op(ir.GreaterEqual, whole, x.op(ir.Neg, limit)), x.op(ir.Less, whole, limit)))
	case from.Category != to.Category || from.Kind <= to.Kind:
		return ir.Truth(false)
	case from.Category == ir.Real:
		return x.op(ir.And, x.isFinite(value), x.op(ir.Greater, x.abs(value), x.as(from, huge(to))))
	}
	limit := x.as(from, huge(to))
	return x.op(ir.Or, x.op(ir.Greater, value, limit), x.op(ir.Less, value, x.op(ir.Not, limit)))
}
