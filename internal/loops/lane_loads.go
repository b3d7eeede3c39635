package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/lanes"
)

// A loader rewrites a straightened body so that a trip reads each element once, and sets elements as late as it can.
// LLVM merges no single loads, and a vector's load would wait long for stores to its gaps.
type loader struct {
	plan    *lanes.Plan
	aliases *alias.Scope
	line    []ir.Stmt
	// held are the variables that have elements' values, and waiting the stores that have been put off.
	held, waiting []*ir.Assign
}

func withLoadsFirst(line []ir.Stmt, plan *lanes.Plan, aliases *alias.Scope) []ir.Stmt {
	l := loader{plan: plan, aliases: aliases}
	for _, s := range line {
		set, assigns := s.(*ir.Assign)
		if !assigns {
			l.line = append(l.line, s)
			continue
		}
		if slices.ContainsFunc(l.waiting, func(store *ir.Assign) bool {
			return l.changes(store, set.From) || l.changes(store, set.To) || l.changes(set, store.To)
		}) {
			l.store()
		}
		if from := l.read(set.From); ir.Parent(set.To) == nil {
			l.line = append(l.line, ir.Set(set.At, set.To, from))
		} else {
			l.waiting = append(l.waiting, ir.Set(set.At, set.To, newVariable(&l.line, set.At, "result", from)))
		}
		l.held = slices.DeleteFunc(l.held, func(load *ir.Assign) bool { return l.changes(set, load.From) })
	}
	l.store()
	return l.line
}

// changes reports whether an assignment may set e or anything in it.
func (l *loader) changes(set *ir.Assign, e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool { return isScalarVariable(e) && l.aliases.MayOverlap(e, set.To) })
}

func (l *loader) store() {
	for _, s := range l.waiting {
		l.line = append(l.line, s)
	}
	l.waiting = nil
}

func (l *loader) read(e ir.Expr) ir.Expr {
	switch {
	case !l.plan.Varies(e):
		return e
	case !ir.IsDesignator(e):
		return ir.MapOperands(e, l.read)
	case ir.Parent(e) == nil:
		return e
	}
	i := slices.IndexFunc(l.held, func(load *ir.Assign) bool { return ir.SameExpr(e, load.From) })
	if i < 0 {
		i, l.held = len(l.held), append(l.held, ir.Set(e.Span(), newVariable(&l.line, e.Span(), "element", e), e))
	}
	return l.held[i].To
}

func isScalarVariable(e ir.Expr) bool {
	return ir.IsDesignator(e) && e.Rank() == 0 && e.Type().IsValue()
}
