package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// bitsType is the integer type with the size of t.
func bitsType(t ir.Type) ir.Type { return ir.Type{Category: ir.Integer, Kind: t.Kind} }

func frozenBits(e ir.Expr) ir.Expr { return ir.Frozen(recast(bitsType(e.Type()), e)) }

// isHarmless accepts an operation that can neither overflow nor raise a flag, whatever its operands hold. Reals are compared by their bits.
func isHarmless(e *ir.Operation) bool {
	t := e.Args[0].Type()
	switch {
	case t.Kind != 4 && t.Kind != 8 && (t.Kind > 8 || t.Category == ir.Real):
		return false
	case t.Category == ir.Real:
		return e.Op.IsComparison() || e.Op == ir.Paren || e.Op == ir.Neg || e.Name == "fabs"
	case t.Category != ir.Integer && t.Category != ir.Logical || e.Of.Category != ir.Integer && e.Of.Category != ir.Logical:
		return false
	}
	return e.Op.IsComparison() || e.Op == ir.Choose && e.Of.Category == ir.Logical ||
		slices.Contains([]ir.Op{ir.Paren, ir.Convert, ir.Not, ir.And, ir.Or, ir.Xor, ir.Eqv}, e.Op)
}

// A quietTest makes the tests of one trip without a branch, and raises no floating-point flag. Each real is an integer with its bits.
type quietTest struct {
	*leap
	values     []ir.Expr // of what is tested
	indexValue ir.Expr
	// unordered holds if any of the reals is a NaN. The loop itself must then make the test.
	unordered ir.Expr
}

func (q *quietTest) of(e ir.Expr) ir.Expr {
	isReal := e.Type().Category == ir.Real
	if i := slices.IndexFunc(q.tested, func(other ir.Expr) bool { return ir.SameExpr(e, other) }); i >= 0 && isReal {
		return q.values[i]
	} else if i >= 0 {
		return recast(e.Type(), q.values[i])
	}
	op, computed := e.(*ir.Operation)
	switch {
	case !computed && isReal:
		return recast(bitsType(e.Type()), e)
	case !computed:
		return ir.WithValue(e, q.index, q.indexValue)
	case op.Op == ir.Paren:
		return q.of(op.Args[0])
	case op.Op == ir.Choose:
		cond := ir.As(op.Of, q.of(op.Args[0]))
		return ir.Binary(ir.Or, ir.Binary(ir.And, cond, q.of(op.Args[1])), ir.Binary(ir.And, ir.Negate(cond), q.of(op.Args[2])))
	case op.Op == ir.Neg:
		return ir.Binary(ir.Xor, q.of(op.Args[0]), ir.Negate(allButSign(e.Type())))
	case op.Name == "fabs":
		return ir.Binary(ir.And, q.of(op.Args[0]), allButSign(e.Type()))
	case op.Args[0].Type().Category == ir.Real:
		return ir.Binary(op.Op, q.rank(op.Args[0]), q.rank(op.Args[1]))
	}
	return ir.MapOperands(e, q.of)
}

func allButSign(t ir.Type) ir.Expr { return ir.Int(bitsType(t), 1<<(8*layout.Size(t)-1)-1) }

// rank returns an integer that is in the order of a real, and 0 for either zero.
func (q *quietTest) rank(e ir.Expr) ir.Expr {
	bits, infinity := q.of(e), int64(0x7ff0<<48)
	if e.Type().Kind == 4 {
		infinity = 0x7f80 << 16
	}
	size, zero := ir.Binary(ir.And, bits, allButSign(e.Type())), ir.Int(bits.Type(), 0)
	q.unordered = ir.Binary(ir.Or, q.unordered, ir.Binary(ir.Greater, size, ir.Int(bits.Type(), infinity)))
	return ir.Pick(ir.Binary(ir.Less, bits, zero), ir.Minus(zero, size), size)
}
