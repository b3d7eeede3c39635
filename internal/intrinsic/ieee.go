package intrinsic

import (
	"math"
	"slices"

	"ferry/internal/ir"
)

// roundings are the functions of the C library that round as each value of ieee_round_type does, from 1 on.
var roundings = [...]string{"floor", "roundeven", "trunc", "ceil", "round"}

// ieeeRows are the procedures of the IEEE modules that are generic in kind or may stand in constant expressions.
func ieeeRows() []Procedure {
	one := []arg{{"x", reals}}
	pair := []arg{{"x", reals}, {"y", reals}}
	alike := []arg{{"x", reals}, {"y", reals | like}}
	mode, sample := arg{"round", records | scalar}, arg{"x", reals | unread | optional}
	rows := []Procedure{
		{Name: "class", args: one, result: func(k *call) ir.Type { return ir.RecordOf(k.ieeeClass) }, expand: expandClass, fold: atRunTime},
		{Name: "value", args: []arg{{"x", reals}, {"class", records}}, check: checkClass, expand: expandValue, fold: atRunTime},
		{Name: "is_nan", args: one, result: logicalResult, expand: expandIsNaN},
		{Name: "is_finite", args: one, result: logicalResult, expand: func(x *operands) ir.Expr { return x.isFinite(x.args[0]) }},
		{Name: "is_normal", args: one, result: logicalResult, expand: expandIsNormal},
		{Name: "is_negative", args: one, result: logicalResult, expand: expandIsNegative},
		{Name: "signbit", args: one, result: logicalResult, expand: expandSignbit},
		{Name: "unordered", args: pair, result: logicalResult, expand: expandUnordered},
		{Name: "copy_sign", args: pair, expand: expandSign},
		{Name: "logb", args: one, expand: mathCall("logb"), fold: atRunTime},
		{Name: "scalb", args: []arg{{"x", reals}, {"i", integers}}, expand: expandScale, fold: atRunTime},
		{Name: "rem", args: pair, check: toCommonType, expand: mathCall("remainder")},
		{Name: "fma", args: []arg{{"a", reals}, {"b", reals | like}, {"c", reals | like}}, expand: mathCall("fma")},
		{Name: "next_after", args: pair, expand: expandNextAfter, fold: atRunTime},
		{Name: "next_up", args: one, expand: nextTowards(1)},
		{Name: "next_down", args: one, expand: nextTowards(-1)},
		{Name: "max_num", args: alike, expand: mathCall("fmax")},
		{Name: "min_num", args: alike, expand: mathCall("fmin")},
		{Name: "max_num_mag", args: alike, expand: byMagnitude(ir.Greater, "fmax")},
		{Name: "min_num_mag", args: alike, expand: byMagnitude(ir.Less, "fmin")},
		{Name: "rint", args: []arg{{"x", reals}, {"round", mode.trait | optional}}, check: checkRounding, expand: expandRint},
		{Name: "int", args: []arg{{"a", reals}, mode, kindArg}, check: checkRounding, result: integerResult, expand: expandRint},
		{Name: "real", args: []arg{{"a", integers | reals}, kindArg}, result: realResult, expand: firstOperand, fold: atRunTime},
		{Name: "support_rounding", class: inquiry, args: []arg{{"round_value", mode.trait}, sample}, build: buildSupportRounding},
		{Name: "support_underflow_control", class: inquiry, args: []arg{sample}, build: buildSupportUnderflow},
	}
	for _, feature := range []string{"datatype", "denormal", "subnormal", "divide", "inf", "io", "nan", "sqrt", "standard"} {
		rows = append(rows, Procedure{Name: "support_" + feature, class: inquiry, args: []arg{sample}, build: supported})
	}
	for i, name := range []string{"eq", "ne", "lt", "le", "gt", "ge"} {
		op, compared := ir.Equal+ir.Op(i), []arg{{"a", reals}, {"b", reals | like}}
		rows = append(rows,
			Procedure{Name: "quiet_" + name, args: compared, result: logicalResult, expand: quietly(op)},
			Procedure{Name: "signaling_" + name, args: compared, result: logicalResult, expand: signaling(op)})
	}
	for i := range rows {
		if rows[i].Name = "ieee_arithmetic.ieee_" + rows[i].Name; rows[i].class == 0 {
			rows[i].class = elemental
		}
	}
	flag := arg{"flag", records | scalar}
	return append(rows, selectedRealKind("ieee_arithmetic.ieee_selected_real_kind"),
		Procedure{Name: "ieee_exceptions.ieee_support_flag", class: inquiry, args: []arg{flag, sample}, build: supportedFlag},
		Procedure{Name: "ieee_exceptions.ieee_support_halting", class: inquiry, args: []arg{flag}, build: supportedFlag})
}

func supported(k *call) ir.Expr { return k.truth(true) }

func supportedFlag(k *call) ir.Expr {
	return k.truth(k.requireType(0, "ieee_exceptions.ieee_flag_type"))
}

// buildSupportRounding is true of all but ieee_other and ieee_away, which are the first and the last.
func buildSupportRounding(k *call) ir.Expr {
	if !k.requireType(0, "ieee_arithmetic.ieee_round_type") {
		return nil
	}
	x := &operands{at: k.at, folder: k.Fold}
	return x.as(k.logical(), x.with(ir.UnsignedLess, x.with(ir.Sub, k.field(k.args[0]), 1), len(roundings)-1))
}

// buildSupportUnderflow is true of the kinds that SSE computes.
func buildSupportUnderflow(k *call) ir.Expr {
	return k.truth(k.args[0] != nil && k.args[0].Type().Kind <= 8)
}

func expandSignbit(x *operands) ir.Expr {
	a := x.args[0]
	return x.with(ir.Less, x.math("copysign", number(a.Type(), 1), a), 0)
}

func expandIsNegative(x *operands) ir.Expr {
	return x.op(ir.And, expandSignbit(x), x.op(ir.Not, x.isNaN(x.args[0])))
}

func expandIsNormal(x *operands) ir.Expr {
	a := x.args[0]
	return x.op(ir.Or, x.with(ir.Equal, a, 0), x.op(ir.And, x.isFinite(a), x.op(ir.GreaterEqual, x.abs(a), tiny(a.Type()))))
}

func expandUnordered(x *operands) ir.Expr { return x.op(ir.Or, x.isNaN(x.args[0]), x.isNaN(x.args[1])) }

// quietly compares only what is ordered, so that a quiet NaN raises no flag.
func quietly(op ir.Op) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		a, b := x.args[0], x.args[1]
		if a.Type().Kind == 16 {
			// LLVM would compare before it tests, by a routine that raises the flag.
			a, b = x.rank(a), x.rank(b)
		}
		return ir.Pick(expandUnordered(x), ir.Truth(op == ir.NotEqual), x.op(op, a, b))
	}
}

// rank returns an integer that is ordered as a real is.
func (x *operands) rank(e ir.Expr) ir.Expr {
	size := x.bitsOf(x.abs(e))
	return ir.Pick(x.with(ir.Less, x.bitsOf(e), 0), x.op(ir.Neg, size), size)
}

// signaling raises the invalid flag itself, since the optimizer takes any comparison to be quiet.
func signaling(op ir.Op) func(*operands) ir.Expr {
	const feInvalid = 1
	return func(x *operands) ir.Expr {
		answer, zero := ir.NotEqual, ir.Runtime(x.at, "feraiseexcept", ir.Int32, number(ir.Int32, feInvalid))
		if op == ir.NotEqual {
			answer = ir.Equal
		}
		return ir.Pick(expandUnordered(x), x.with(answer, zero, 0), x.op(op, x.args...))
	}
}

func nextTowards(sign int) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr { return x.math("nextafter", x.args[0], ir.Float(x.result, math.Inf(sign))) }
}

// expandNextAfter compares in the wider kind, since narrowing the goal could make it equal.
func expandNextAfter(x *operands) ir.Expr {
	t := commonType(x.result, x.args[1].Type())
	from, goal := x.as(t, x.args[0]), x.as(t, x.args[1])
	moved := ir.Pick(x.op(ir.Less, from, goal), nextTowards(1)(x), ir.Pick(x.op(ir.Greater, from, goal), nextTowards(-1)(x), x.args[0]))
	return ir.Pick(x.isNaN(goal), x.as(x.result, goal), moved)
}

func byMagnitude(better ir.Op, tie string) func(*operands) ir.Expr {
	return func(x *operands) ir.Expr {
		a, b := x.args[0], x.args[1]
		return ir.Pick(x.op(better, x.abs(a), x.abs(b)), a, ir.Pick(x.op(better, x.abs(b), x.abs(a)), b, x.math(tie, a, b)))
	}
}

// checkRounding replaces the mode by its number, which is 0 for the current mode.
func checkRounding(k *call) {
	var mode ir.Expr = ir.Int(ir.Int32, 0)
	if k.args[1] != nil && k.requireType(1, "ieee_arithmetic.ieee_round_type") {
		mode = ir.Pick(presence(k.args[1]), k.field(k.args[1]), mode)
	}
	k.args[1] = mode
}

func expandRint(x *operands) ir.Expr {
	rounded := x.math("rint", x.args[0])
	for i, name := range slices.Backward(roundings[:]) {
		rounded = ir.Pick(x.with(ir.Equal, x.args[1], i+1), x.math(name, x.args[0]), rounded)
	}
	return rounded
}
