package gpu

import (
	"slices"

	"ferry/internal/ir"
)

// widenIndices has a nest count in Int64, and work out its subscripts from that. Otherwise LLVM
// cannot see that they never wrap, and narrows, widens and multiplies each one in every iteration.
func widenIndices(ranges []ir.Range, bodies ...*[]ir.Stmt) []ir.Range {
	var narrow []ir.Stmt
	w := widening{}
	ranges = slices.Clone(ranges)
	for i, r := range ranges {
		if r.Var.Type.Kind >= ir.Int64.Kind {
			continue
		}
		wide := ir.Range{Var: ir.Temp(r.Var.Name, ir.Int64), From: i64(r.From), To: i64(r.To)}
		if r.Step != nil {
			wide.Step = i64(r.Step)
		}
		ranges[i], w[r.Var] = wide, wide.Var
		narrow = append(narrow, declare(r.Var), set(ref(r.Var), ir.Narrowed(r.Var.Type, ref(wide.Var))))
	}
	for _, body := range bodies {
		for stmt := range ir.All[ir.Stmt](*body) {
			// Other statements have parts that the two forms of a procedure share.
			if is[*ir.Assign](stmt) || is[*ir.If](stmt) || is[*ir.Do](stmt) || is[*ir.CallStmt](stmt) {
				ir.Parts(stmt, ir.Visitor{Expr: func(e *ir.Expr) { *e = w.expr(*e) }})
			}
		}
		*body = append(cloned(narrow), block(*body...))
	}
	return ranges
}

// A widening has the Int64 that stands for each index.
type widening map[*ir.Var]*ir.Var

func (w widening) expr(e ir.Expr) ir.Expr {
	switch e := ir.MapOperands(e, w.expr).(type) {
	case *ir.Index:
		element := *e
		element.Subs = slices.Clone(e.Subs)
		for d, sub := range e.Subs {
			if sub.Index != nil && sub.Index.Type().Kind < ir.Int64.Kind {
				element.Subs[d].Index = w.widened(sub.Index)
			}
		}
		return &element
	case *ir.Operation:
		if from := e.Args[0].Type(); e.Op == ir.Convert && e.Of.Same(ir.Int64) && from.Category == ir.Integer && from.Kind < e.Of.Kind {
			return w.widened(e.Args[0])
		}
		return e
	default:
		return e
	}
}

// widened converts the operands of sums and products, and not their result.
func (w widening) widened(e ir.Expr) ir.Expr {
	if x, ok := e.(*ir.VarRef); ok && w[x.Var] != nil {
		return ref(w[x.Var])
	}
	op, ok := e.(*ir.Operation)
	switch {
	case !ok:
	case op.Op == ir.Paren:
		return w.widened(op.Args[0])
	case op.Op == ir.Add, op.Op == ir.Sub, op.Op == ir.Mul:
		return ir.Binary(op.Op, w.widened(op.Args[0]), w.widened(op.Args[1]))
	}
	return i64(e)
}
