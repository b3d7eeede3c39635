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
		exists := trips.existence(element, index)
		if exists == nil || len(elements) == mostHoisted || slices.ContainsFunc(changed, func(set ir.Expr) bool { return aliases.MayOverlap(set, wholeOf(e)) }) {
			return e
		}
		value := ir.Ref(e.Span(), ir.Temp(ir.Root(e).Name, e.Type()))
		before = append(before, &ir.Declare{Where: ir.At(value.At), Var: value.Var}, ir.Set(value.At, value, ir.Pick(exists, element, nothing(value.Of))))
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

// existence tests whether e is there to be read. It is nil unless e is a real in a(m, index), or a component of a(index), with fixed subscripts.
func (v variation) existence(e ir.Expr, index *ir.Var) ir.Expr {
	if e.Type().Category != ir.Real || e.Rank() > 0 || !ir.Uses(e, index) {
		return nil
	}
	if part, ok := e.(*ir.Component); ok && !part.Field.IsIndirect() {
		e = part.Base
	}
	element, ok := e.(*ir.Index)
	if !ok || !isName(element.Base) || !isThere(ir.Parent(element.Base)) || v.own[ir.Root(e)] {
		return nil
	}
	array := ir.Named(element.Base)
	// Old programs write a last extent of 1 for an assumed size.
	open := array.Form == ir.AssumedSize || element.Base.Shape()[len(element.Subs)-1] == 1
	if open || array.Is(ir.IsPointer|ir.Optional|ir.Volatile|ir.Asynchronous) {
		return nil
	}
	var exists ir.Expr = ir.Truth(true)
	if array.IsIndirect() {
		exists = ir.Ask(ir.HasData, element.Base)
	}
	for d, sub := range element.Subs {
		if !v.isFixed(sub.Index) || ir.Contains(sub.Index, mayTrap) {
			return nil
		}
		position := ir.Minus(ir.As(ir.Int64, sub.Index), ir.LowerBound(element.Base, d))
		exists = ir.Binary(ir.And, exists, ir.Binary(ir.UnsignedLess, position, ir.Extent(element.Base, d)))
	}
	return exists
}

// mayTrap reports whether a node of a subscript can fail where the program would not have evaluated it.
func mayTrap(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Operation:
		return e.Op != ir.Add && e.Op != ir.Sub && e.Op != ir.Paren && (e.Op != ir.Convert || e.Args[0].Type().Category != ir.Integer)
	case *ir.VarRef:
		return e.Var.Is(ir.Optional)
	default:
		return false
	}
}
