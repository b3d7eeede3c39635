package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// nameFixedSubscripts reads before a loop the elements and components in subscripts that no trip changes, as order(k) in
// a(order(k), j). It does so only for arrays that the loop sets, since what follows compares subscripts by their variables.
func nameFixedSubscripts(body []ir.Stmt, aliases *alias.Scope) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.independent || !loop.mayRunInStretches() {
			return s
		}
		fixed := loop.fixedInSubscripts(aliases)
		if len(fixed) == 0 || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			var before []ir.Stmt
			names := make([]ir.Expr, len(fixed))
			for i, e := range fixed {
				names[i] = newVariable(&before, s.Span(), "subscript", ir.Pick(loop.hasTrips(from, to), e, ir.Int(e.Type(), 0)))
			}
			var named func(ir.Expr) ir.Expr
			named = func(e ir.Expr) ir.Expr {
				if i := slices.IndexFunc(fixed, func(other ir.Expr) bool { return ir.SameExpr(e, other) }); i >= 0 {
					return names[i]
				}
				return ir.MapOperands(e, named)
			}
			ir.EachExpr(*loop.body, func(e *ir.Expr) { *e = named(*e) })
			return append(before, s)
		})
	})
}

// hasTrips is for a step of 1 or -1.
func (c counted) hasTrips(from, to ir.Expr) ir.Expr {
	if c.direction() < 0 {
		from, to = to, from
	}
	return ir.Binary(ir.LessEqual, from, to)
}

// fixedInSubscripts lists those that each trip reads whatever happens.
func (c counted) fixedInSubscripts(aliases *alias.Scope) (fixed []ir.Expr) {
	var set []ir.Expr
	for s := range ir.All[*ir.Assign](*c.body) {
		if ir.Parent(s.To) != nil && len(set) <= mostElements && !ir.IsAmong(wholeOf(s.To), set) {
			set = append(set, wholeOf(s.To))
		}
	}
	isSet := func(e ir.Expr) bool {
		return slices.ContainsFunc(set, func(array ir.Expr) bool { return aliases.MayOverlap(array, wholeOf(e)) })
	}
	trips, only := variationOf(c.Var, *c.body), len(set) <= mostElements
	ir.EachExpr(*c.body, func(e *ir.Expr) { only = only && isArithmetic(*e) })
	if !only {
		return nil
	}
	isFixed := func(e ir.Expr) bool {
		if element, ok := e.(*ir.Index); ok {
			if slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool { return !trips.isFixed(sub.Index) }) {
				return false
			}
			e = element.Base
		}
		return isName(e) && !trips.own[ir.Root(e)] && !isVolatile(e)
	}
	eachSureExpr(*c.body, func(e ir.Expr) {
		element, ok := e.(*ir.Index)
		if !ok || !isSet(e) {
			return
		}
		for _, sub := range element.Subs {
			eachSureIn(sub.Index, func(x ir.Expr) {
				if ir.Parent(x) != nil && x.Rank() == 0 && x.Type().Category == ir.Integer && len(fixed) < mostPivots && !ir.IsAmong(x, fixed) && isFixed(x) && !isSet(x) {
					fixed = append(fixed, x)
				}
			})
		}
	})
	return fixed
}
