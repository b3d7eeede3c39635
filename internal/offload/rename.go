package offload

import (
	"ferry/internal/ir"
)

// renaming puts variables in the place of designators.
type renaming struct {
	vars  map[*ir.Var]*ir.Var
	parts []renamedPart // components and elements
}

type renamedPart struct {
	from ir.Expr
	to   *ir.Var
}

func (r *renaming) add(from ir.Expr, to *ir.Var) {
	v := wholeVar(from)
	if v == nil {
		r.parts = append(r.parts, renamedPart{from, to})
		return
	}
	if r.vars == nil {
		r.vars = map[*ir.Var]*ir.Var{}
	}
	r.vars[v] = to
}

func (r *renaming) apply(list []ir.Stmt) {
	if r.vars != nil || r.parts != nil {
		ir.EachExpr(list, func(e *ir.Expr) { *e = r.expr(*e) })
	}
}

// replacement returns the variable that stands for the whole of e, or nil.
func (r *renaming) replacement(e ir.Expr) *ir.Var {
	if v := wholeVar(e); v != nil {
		return r.vars[v]
	}
	for _, part := range r.parts {
		if ir.SameExpr(part.from, e) {
			return part.to
		}
	}
	return nil
}

func (r *renaming) expr(e ir.Expr) ir.Expr {
	if to := r.replacement(e); to != nil {
		return ir.Ref(e.Span(), to)
	}
	switch e := e.(type) {
	case *ir.Query:
		if to := r.replacement(e.Object); to != nil && onlyOriginalKnows(e.What, to) {
			return e
		}
	case *ir.ImpliedDo:
		if to := r.vars[e.Var]; to != nil {
			loop := *e
			loop.Var = to
			return ir.MapOperands(&loop, r.expr)
		}
	default:
	}
	return ir.MapOperands(e, r.expr)
}

// onlyOriginalKnows reports whether a question is about an attribute that the copy lacks.
func onlyOriginalKnows(what ir.Question, replacement *ir.Var) bool {
	return what == ir.IsPresent || what == ir.HasData && !replacement.IsIndirect()
}

// mentions reports whether list holds a designator spelled like part.
func mentions(list []ir.Stmt, part ir.Expr) (found bool) {
	ir.EachExpr(list, func(e *ir.Expr) {
		found = found || ir.Contains(*e, func(x ir.Expr) bool { return ir.SameExpr(part, x) })
	})
	return found
}
