package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// separateCounters works out after a loop what a counter such as k = k + 1 has come to, and lets the loop count in a copy.
// If its last value is used, LLVM makes no narrow vectors for the end, and a short row stays scalar.
func separateCounters(body []ir.Stmt, aliases *alias.Scope) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.advice != 0 || !loop.mayRunInStretches() || mayLeave(*loop.body) {
			return s
		}
		steps := loop.counterSteps()
		if len(steps) == 0 || len(steps) > mostPivots || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		return loop.within(s, func(from, to ir.Expr) (list []ir.Stmt) {
			after := &ir.If{Where: ir.At(s.Span()), Cond: loop.hasTrips(from, to)}
			if loop.direction() < 0 {
				from, to = to, from
			}
			for _, step := range steps {
				counter, copied := step.To, newVariable(&list, step.At, "counter", step.To)
				_, each := ir.SplitOffset(step.From)
				last := ir.Plus(ir.As(ir.Int64, counter), ir.Times(ir.TripCount(from, to, nil), ir.I64(each)))
				after.Then = append(after.Then, ir.Set(step.At, counter, ir.As(counter.Type(), last)))
				ir.EachExpr(*loop.body, func(e *ir.Expr) { *e = ir.WithValue(*e, ir.Named(counter), copied) })
			}
			return append(list, s, after)
		})
	})
}

// counterSteps lists the statements by which each trip adds a constant to a subscript, which nothing else changes.
func (c counted) counterSteps() (steps []*ir.Assign) {
	trips, only := variationOf(c.Var, *c.body), true
	ir.EachExpr(*c.body, func(e *ir.Expr) { only = only && isArithmetic(*e) })
	for _, s := range *c.body {
		set, ok := s.(*ir.Assign)
		if !ok || !only {
			continue
		}
		to, whole := set.To.(*ir.VarRef)
		if term, _ := ir.SplitOffset(set.From); whole && to.Of.Category == ir.Integer && to.Of.Kind == 4 && ir.SameExpr(term, to) &&
			trips.changes[to.Var] == 1 && !trips.own[to.Var] && !to.Var.Is(ir.Optional) && c.hasInSubscript(to.Var) {
			steps = append(steps, set)
		}
	}
	return steps
}

func (c counted) hasInSubscript(v *ir.Var) bool {
	elements, _ := elementsIn(*c.body, mostElements)
	return slices.ContainsFunc(elements, func(e ir.Expr) bool { return ir.Uses(e, v) })
}
