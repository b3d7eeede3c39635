package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/llvm"
)

func (g *gen) parts(t ir.Type, z llvm.Value) (re, im llvm.Value) {
	part := g.memoryType(t.Part())
	return g.Extract(part, z, 0), g.Extract(part, z, 1)
}

func (g *gen) convertComplex(v llvm.Value, from, to ir.Type) llvm.Value {
	if from.Category != ir.Complex {
		re := g.convert(v, from, to.Part())
		return g.Pair(re, llvm.Zero(re.Type))
	}
	re, im := g.parts(from, v)
	if to.Category != ir.Complex {
		return g.convert(re, from.Part(), to)
	}
	return g.Pair(g.convert(re, from.Part(), to.Part()), g.convert(im, from.Part(), to.Part()))
}

func (g *gen) complexBinary(op ir.Op, t ir.Type, x, y llvm.Value, flags string) llvm.Value {
	a, b := g.parts(t, x)
	c, d := g.parts(t, y)
	do := func(op ir.Op, p, q llvm.Value) llvm.Value { return g.realBinary(op, t.Part(), p, q, flags) }
	switch op {
	case ir.Equal:
		return g.And(do(op, a, c), do(op, b, d))
	case ir.NotEqual:
		return g.Or(do(op, a, c), do(op, b, d))
	case ir.Mul:
		return g.Pair(do(ir.Sub, do(ir.Mul, a, c), do(ir.Mul, b, d)), do(ir.Add, do(ir.Mul, a, d), do(ir.Mul, b, c)))
	case ir.Div:
		// Smith's method scales by the larger part of the divisor, so that its square cannot overflow.
		swap := do(ir.Less, g.mathFunction("fabs", t.Part(), t.Part(), c), g.mathFunction("fabs", t.Part(), t.Part(), d))
		large, small := g.Select(swap, d, c), g.Select(swap, c, d)
		ratio := do(ir.Div, small, large)
		scale := do(ir.Add, large, do(ir.Mul, small, ratio))
		re := do(ir.Add, g.Select(swap, b, a), do(ir.Mul, g.Select(swap, a, b), ratio))
		im := g.Select(swap, do(ir.Sub, do(ir.Mul, b, ratio), a), do(ir.Sub, b, do(ir.Mul, a, ratio)))
		return g.Pair(do(ir.Div, re, scale), do(ir.Div, im, scale))
	default:
		return g.Pair(do(op, a, c), do(op, b, d))
	}
}
