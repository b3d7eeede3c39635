package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// A total is a variable in which some statements of a loop gather values, with one operator.
type total struct {
	variable ir.Expr
	op       ir.Op
	steps    map[ir.Stmt][]ir.Expr // the values that each statement offers
}

// withStep adds a statement to its total. It drops those of a loop that has a great many.
func withStep(totals []total, variable ir.Expr, op ir.Op, s ir.Stmt, values []ir.Expr) []total {
	const most = 16
	if i := slices.IndexFunc(totals, func(t total) bool { return t.op == op && ir.SameExpr(t.variable, variable) }); i >= 0 {
		totals[i].steps[s] = values
	} else if len(totals) < most {
		totals = append(totals, total{variable, op, map[ir.Stmt][]ir.Expr{s: values}})
	}
	return totals
}

// isOtherwiseUsed reports whether anything in a loop but the steps may use the variable.
func (t total) isOtherwiseUsed(trips variation, body []ir.Stmt, aliases *alias.Scope) (used bool) {
	root := ir.Root(t.variable)
	note := func(e ir.Expr) {
		ir.InspectExpr(e, func(e ir.Expr) bool {
			element, isElement := e.(*ir.Index)
			if isElement && ir.Named(element.Base) == root && trips.areApart(element, t.variable) {
				return slices.ContainsFunc(element.Subs, func(s ir.Subscript) bool { return ir.Uses(s.Index, root) })
			}
			ref, named := e.(*ir.VarRef)
			used = used || named && ref.Var == root || isCall(e) && root.Rank() > 0
			return !used
		})
	}
	ir.Inspect(body, func(s ir.Stmt) bool {
		values, isStep := t.steps[s]
		for _, value := range values {
			note(value)
		}
		if !isStep {
			ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { note(*e) }, Declared: func(v *ir.Var) { used = used || v == root }})
		}
		return !isStep
	})
	return used || sideDoorsOf(body, aliases).leadTo(root)
}

// areApart reports whether two elements of an array are a constant distance apart in some subscript,
// or the index stops short of the other's, as in a loop over the pairs i < j.
func (v variation) areApart(a *ir.Index, other ir.Expr) bool {
	b, ok := other.(*ir.Index)
	return ok && !slices.EqualFunc(a.Subs, b.Subs, func(x, y ir.Subscript) bool {
		if v.index != nil && x.Index != nil && ir.Named(unwidened(x.Index)) == v.index {
			above, isAbove := distanceBetween(v.least, y.Index)
			below, isBelow := distanceBetween(y.Index, v.most)
			return (!isAbove || above <= 0) && (!isBelow || below <= 0)
		}
		distance, known := distanceBetween(x.Index, y.Index)
		return !known || distance == 0
	})
}

func isCall(e ir.Expr) bool {
	_, ok := e.(*ir.Call)
	return ok
}
