package codegen

import (
	"math/bits"
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// instructions has LLVM's instruction or predicate for an operator, on integers and on reals.
var instructions = map[ir.Op][2]string{
	ir.Add: {"add", "fadd"}, ir.Sub: {"sub", "fsub"}, ir.Mul: {"mul", "fmul"}, ir.Div: {"sdiv", "fdiv"}, ir.Rem: {"srem"},
	ir.And: {"and"}, ir.Or: {"or"}, ir.Xor: {"xor"},
	ir.ShiftLeft: {"shl"}, ir.ShiftRight: {"lshr"}, ir.ShiftRightSigned: {"ashr"},
	ir.Equal: {"eq", "oeq"}, ir.NotEqual: {"ne", "une"}, ir.Less: {"slt", "olt"}, ir.LessEqual: {"sle", "ole"},
	ir.Greater: {"sgt", "ogt"}, ir.GreaterEqual: {"sge", "oge"}, ir.UnsignedLess: {"ult"},
}

func (g *gen) operation(e *ir.Operation) llvm.Value {
	switch e.Op {
	case ir.Choose:
		return g.choose(e)
	case ir.Paren:
		return g.paren(e.Args[0])
	case ir.Math:
		return g.math(e)
	case ir.Pow:
		return g.power(e)
	default:
	}
	t, a := e.Args[0].Type(), g.scalar(e.Args[0])
	switch e.Op {
	case ir.Convert:
		return g.convert(a, t, e.Of)
	case ir.Bitcast:
		return g.bitcast(a, t, e.Of)
	case ir.Neg:
		if g.traps(e) {
			return g.trapping(e, ir.Sub, llvm.Int(a.Type, 0), a)
		}
		return g.negate(t, a)
	case ir.Not:
		return g.not(a)
	default:
	}
	flags := g.realFlags(e.Regroup)
	if (e.Op == ir.Add || e.Op == ir.Sub) && slices.ContainsFunc(e.Args, mayHideProduct) {
		flags = strings.TrimSuffix(flags, " contract")
	}
	for _, arg := range e.Args[1:] {
		if e.Op <= ir.Mul && g.traps(e) {
			a = g.trapping(e, e.Op, a, g.scalar(arg))
		} else {
			a = g.binary(e.Op, t, a, g.scalar(arg), flags)
		}
	}
	return a
}

func (g *gen) traps(e *ir.Operation) bool {
	return g.TrapIntegers && !g.gpu && e.Of.Category == ir.Integer && e.At.IsValid()
}

// trapping adds, subtracts or multiplies for e, and stops the program if the result does not fit.
func (g *gen) trapping(e *ir.Operation, op ir.Op, a, b llvm.Value) llvm.Value {
	name := "s" + instructions[op][0] + ".with.overflow." + string(a.Type)
	pair := g.Intrinsic(name, "{"+a.Type+", i1}", a, b)
	g.If(g.Emit(llvm.I1, "extractvalue #, 1", pair), func() {
		g.stmts([]ir.Stmt{ir.Fail(e.At, "this operation overflows "+e.Of.String())})
	}, nil)
	return g.Emit(a.Type, "extractvalue #, 0", pair)
}

// realFlags are the liberties that LLVM may take with real arithmetic.
func (g *gen) realFlags(regroup bool) string {
	flags := ""
	switch {
	case g.FastMath:
		return " fast"
	case !g.Optimize:
		return ""
	case regroup:
		flags = " reassoc"
	}
	if !g.NoContract {
		flags += " contract"
	}
	return flags
}

// mayHideProduct accepts a call or a variable in parentheses, behind which LLVM may find one.
func mayHideProduct(e ir.Expr) bool {
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Paren {
		_, isCall := op.Args[0].(*ir.Call)
		return isCall || ir.IsDesignator(op.Args[0])
	}
	return false
}

// paren rounds a product before anything is added to it.
func (g *gen) paren(e ir.Expr) llvm.Value {
	product, ok := e.(*ir.Operation)
	switch {
	case !ok || e.Type().Category != ir.Real || g.FastMath:
	case product.Op == ir.Mul:
		return g.Binary("fmul", g.scalar(product.Args[0]), g.scalar(product.Args[1]))
	case product.Op == ir.Pow && ir.IsInt(product.Args[1], 2):
		x := g.scalar(product.Args[0])
		return g.Binary("fmul", x, x)
	}
	return g.scalar(e)
}

func (g *gen) choose(e *ir.Operation) llvm.Value {
	cond := g.scalar(e.Args[0])
	g.branched = true
	then, otherwise := func() llvm.Value { return g.scalar(e.Args[1]) }, func() llvm.Value { return g.scalar(e.Args[2]) }
	if isHarmless(e.Args[1]) && isHarmless(e.Args[2]) {
		return g.Select(cond, then(), otherwise())
	}
	g.keepApart(only(e.Args[1]), only(e.Args[2]))
	return g.ChooseOne(cond, then, otherwise)
}

// isHarmless reports whether computing e when it is not wanted can do no damage and costs little.
func isHarmless(e ir.Expr) bool {
	if ref, ok := e.(*ir.VarRef); ok {
		return ref.Var.Storage == ir.Local && !ref.Var.IsIndirect() && !ref.Var.Is(ir.Volatile)
	}
	return ir.IsConstant(e)
}

func (g *gen) not(v llvm.Value) llvm.Value {
	if v.Type == llvm.I1 {
		return g.Binary("xor", v, llvm.Bool(true))
	}
	return g.Binary("xor", v, llvm.Int(v.Type, -1))
}

func (g *gen) negate(t ir.Type, v llvm.Value) llvm.Value {
	switch t.Category {
	case ir.Complex:
		re, im := g.parts(t, v)
		return g.Pair(g.negate(t.Part(), re), g.negate(t.Part(), im))
	case ir.Real:
		return g.Emit(v.Type, "fneg# #", g.realFlags(false), v)
	default:
		return g.Binary("sub", llvm.Int(v.Type, 0), v)
	}
}

func (g *gen) binary(op ir.Op, t ir.Type, a, b llvm.Value, flags string) llvm.Value {
	switch {
	case op == ir.MakeComplex:
		return g.Pair(a, b)
	case op == ir.Offset:
		return g.Emit(llvm.Ptr, "getelementptr i8, #, #", a, b)
	case op == ir.ExtendsType:
		return g.extends(a, b)
	case t.Category == ir.Complex:
		return g.complexBinary(op, t, a, b, flags)
	case t.Category == ir.Real:
		return g.realBinary(op, t, a, b, flags)
	case op.IsComparison():
		return g.Compare(instructions[op][0], a, b)
	case op == ir.Eqv:
		return g.not(g.Binary("xor", a, b))
	case op == ir.Min:
		return g.Min(a, b)
	case op == ir.Max:
		return g.Max(a, b)
	case op <= ir.Mul && !g.WrapIntegers:
		return g.Binary(instructions[op][0]+" nsw", a, b)
	}
	return g.Binary(instructions[op][0], a, b)
}

func (g *gen) realBinary(op ir.Op, t ir.Type, a, b llvm.Value, flags string) llvm.Value {
	switch {
	case op.IsComparison():
		return g.Emit(a.Type.Of(llvm.I1), "fcmp# # #, $", g.realFlags(false), instructions[op][1], a, b)
	case op == ir.Rem:
		return g.mathFunction("fmod", t, t, a, b)
	case op != ir.Min && op != ir.Max:
		return g.Binary(instructions[op][1]+flags, a, b)
	case flags == g.realFlags(false) || t.Kind > 8:
		// One instruction on x86. Which argument wins against a NaN is the processor's choice.
		beats := map[ir.Op]ir.Op{ir.Min: ir.Less, ir.Max: ir.Greater}[op]
		return g.Emit(a.Type, "select# #, #, #", flags, g.realBinary(beats, t, b, a, ""), b, a)
	}
	args := []llvm.Value{a, b}
	callee := g.Declare("llvm."+op.String()+"num."+a.Type.Suffix(), a.Type, args, "")
	return g.Emit(a.Type, "call# nnan nsz # $(#)", flags, a.Type, callee, llvm.Join(args))
}

// longestPowerChain is the greatest constant exponent that is multiplied out in line.
const longestPowerChain = 100

func (g *gen) power(e *ir.Operation) llvm.Value {
	t, exponentType := e.Of, e.Args[1].Type()
	base := g.scalar(e.Args[0])
	n, constant := ir.IntValue(e.Args[1])
	switch {
	case exponentType.Category != ir.Integer:
		return g.mathFunction("pow", t, t, base, g.scalar(e.Args[1]))
	case constant && n > 0 && n <= longestPowerChain:
		return g.powerChain(t, base, n)
	case constant && n < 0 && n >= -longestPowerChain && t.Category != ir.Integer:
		return g.binary(ir.Div, t, g.one(t), g.powerChain(t, base, -n), g.realFlags(false))
	}
	return g.Call(base.Type, g.powerFunction(t), []llvm.Value{base, g.index(e.Args[1])}, "")
}

func (g *gen) one(t ir.Type) llvm.Value { return g.convert(llvm.Int(llvm.I32, 1), ir.Int32, t) }

func (g *gen) powerChain(t ir.Type, base llvm.Value, n int64) llvm.Value {
	result := base
	for bit := bits.Len64(uint64(n)) - 2; bit >= 0; bit-- {
		result = g.binary(ir.Mul, t, result, result, g.realFlags(false))
		if n>>bit&1 != 0 {
			result = g.binary(ir.Mul, t, result, base, g.realFlags(false))
		}
	}
	return result
}

// powerFunction returns a function that raises a value of type t to any integer power, by repeated squaring.
func (u *unit) powerFunction(t ir.Type) llvm.Value {
	symbol := llvm.Global("ferry.power." + t.String())
	if !u.Claim(symbol) {
		return symbol
	}
	g := u.newHelper()
	base, n := g.Param(u.memoryType(t), ""), g.Param(llvm.I64, "")
	size, one := g.Intrinsic("abs.i64", llvm.I64, n, llvm.Bool(false)), g.one(t)
	result, square := &llvm.Carried{First: g.Select(g.Cast("trunc", size, llvm.I1), base, one)}, &llvm.Carried{First: base}
	left := &llvm.Carried{First: g.Binary("lshr", size, llvm.Word(1))}
	// Each trip squares first, since squaring once too often could raise a false overflow.
	power := g.ChooseOne(g.Compare("eq", left.First, llvm.Word(0)), func() llvm.Value { return result.First }, func() llvm.Value {
		g.Repeat("", func() llvm.Value {
			g.Do("$ = freeze #", square.Next, g.binary(ir.Mul, t, square.Now, square.Now, ""))
			g.Do("$ = select #, #, #", result.Next, g.Cast("trunc", left.Now, llvm.I1), g.binary(ir.Mul, t, result.Now, square.Next, ""), result.Now)
			g.Do("$ = lshr #, 1", left.Next, left.Now)
			return g.Compare("eq", left.Next, llvm.Word(0))
		}, result, square, left)
		return result.Next
	})
	g.End("ret #", g.ChooseOne(g.Compare("sle", llvm.Word(0), n), func() llvm.Value { return power }, func() llvm.Value {
		if t.Category != ir.Integer {
			return g.binary(ir.Div, t, one, power, "")
		}
		magnitude := g.Intrinsic("abs."+string(base.Type), base.Type, base, llvm.Bool(false))
		return g.Select(g.Compare("eq", magnitude, one), power, llvm.Int(llvm.IntType(layout.Size(t)), 0))
	}))
	g.define("internal", base.Type, symbol, "")
	return symbol
}
