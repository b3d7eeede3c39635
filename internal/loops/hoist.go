package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostHoisted bounds the copies that each lane gets.
const mostHoisted = 12

// hoistElements reads before each inner loop the elements like x(1, i) that it never changes, and which lanes
// over i would have to gather in every trip. The loop may not read them at all, so a subscript out of range reads nothing.
// It reports whether it has found any.
func hoistElements(list *[]ir.Stmt, index *ir.Var, aliases *alias.Scope) (found bool) {
	var rewritten []ir.Stmt
	for _, s := range *list {
		if loop, ok := asCounted(s); ok && len(loopsIn(*loop.body)) == 0 && isStraightforward(*loop.body) {
			rewritten = append(rewritten, hoistFrom(s, *loop.body, index, aliases)...)
		} else if block, ok := s.(*ir.Block); ok {
			found = hoistElements(&block.Body, index, aliases) || found
		}
		rewritten = append(rewritten, s)
	}
	found, *list = found || len(rewritten) > len(*list), rewritten
	return found
}

func hoistFrom(loop ir.Stmt, body []ir.Stmt, index *ir.Var, aliases *alias.Scope) (before []ir.Stmt) {
	trips := variationOf(nil, []ir.Stmt{loop})
	var changed, elements, values []ir.Expr
	for s := range ir.All[*ir.Assign](body) {
		changed = append(changed, wholeOf(s.To))
	}
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		if op, ok := e.(*ir.Operation); ok {
			return ir.MapOperands(op, rewrite)
		}
		element := trips.withSubscriptsSpelled(e, body)
		if i := slices.IndexFunc(elements, func(other ir.Expr) bool { return ir.SameExpr(element, other) }); i >= 0 {
			return values[i]
		}
		if e.Type().Category != ir.Real || !isLanesOwn(element, index) {
			return e
		}
		exists, ok := trips.existenceOf(element)
		if !ok || e.Rank() > 0 || len(elements) == mostHoisted || slices.ContainsFunc(changed, func(set ir.Expr) bool { return aliases.MayOverlap(set, wholeOf(e)) }) {
			return e
		}
		value := ir.Ref(e.Span(), ir.Temp(ir.Root(e).Name, e.Type()))
		before = append(before, &ir.Declare{Where: ir.At(value.At), Var: value.Var}, ir.Set(value.At, value, ir.Pick(exists.inRange, element, nothing(value.Of))))
		elements, values = append(elements, element), append(values, value)
		return value
	}
	for s := range ir.All[*ir.Assign](body) {
		s.From = rewrite(s.From)
	}
	return before
}

// withSubscriptsSpelled replaces in e the temporaries that are set once, and that lowering makes for the subscripts of sections.
func (v variation) withSubscriptsSpelled(e ir.Expr, body []ir.Stmt) ir.Expr {
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr {
		if !v.own[ref.Var] || v.changes[ref.Var] != 1 || ref.Of.Category != ir.Integer {
			return nil
		}
		for set := range ir.All[*ir.Assign](body) {
			if ir.SameExpr(set.To, ref) && v.isFixed(set.From) {
				return set.From
			}
		}
		return nil
	})
}

// isLanesOwn reports whether e is like a(m, index), or a component of a(index).
func isLanesOwn(e ir.Expr, index *ir.Var) bool {
	if part, ok := e.(*ir.Component); ok {
		e = part.Base
	}
	element, ok := e.(*ir.Index)
	return ok && isName(element.Base) && ir.Uses(e, index)
}
