package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostElements bounds the pairs that are compared in one loop.
const mostElements = 200

// markIndependent finds innermost serial loops in which no trip uses an element that another sets. LLVM sees only
// addresses, so it would test that as the program runs, and often fail the test where rows of one array interleave.
func markIndependent(body []ir.Stmt, aliases *alias.Scope) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if !ok || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		*loop.independent = *loop.independent || isStraightforward(*loop.body) && loop.hasNoDependence(aliases)
		return false
	})
}

// isStraightforward reports whether statements only assign, branch and count, so that assigned knows all that they change.
func isStraightforward(body []ir.Stmt) bool {
	ok := true
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			_, whole := s.To.(*ir.VarRef)
			ok = ok && ir.Root(s.To) != nil && s.To.Type().IsValue() && (!whole || isPlain(ir.Root(s.To)))
		case *ir.Do:
			ok = ok && ir.Parent(s.Var) == nil && isPlain(ir.Root(s.Var))
		case *ir.If, *ir.Block, *ir.Declare, *ir.Loop:
		default:
			ok = false
		}
		return ok
	})
	eachExpr(body, func(e ir.Expr) bool {
		call, isCall := e.(*ir.Call)
		ok = ok && (!isCall || call.Iface().Is(ir.Pure))
		return ok
	})
	return ok
}

// isPlain reports whether only a statement that names a variable can change it.
func isPlain(v *ir.Var) bool {
	return v.Storage != ir.InArea && v.Storage != ir.Associated && !v.IsIndirect() && !v.Is(ir.Target|ir.Volatile|ir.Asynchronous)
}

func (c counted) hasNoDependence(aliases *alias.Scope) bool {
	elements, changes := elementsIn(*c.body), assigned(*c.body)
	if len(elements) > mostElements || changes[c.Var] > 0 {
		return false
	}
	for s := range ir.All[*ir.Assign](*c.body) {
		if _, whole := s.To.(*ir.VarRef); whole {
			continue
		}
		set, ok := s.To.(*ir.Index)
		if !ok || !isUnsubscripted(set.Base) || slices.ContainsFunc(elements, func(other ir.Expr) bool {
			return aliases.MayOverlap(wholeOf(set), wholeOf(other)) && !c.neverMeet(set, other.(*ir.Index), changes)
		}) {
			return false
		}
	}
	return true
}

func isUnsubscripted(e ir.Expr) bool { return ir.SameExpr(e, wholeOf(e)) }

// isFixed reports whether e, which may be nil, has one value in every trip.
func (c counted) isFixed(e ir.Expr, changes map[*ir.Var]int) bool {
	fixed := true
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Query:
			fixed = fixed && isUnsubscripted(e.Object)
			return false
		case *ir.VarRef:
			fixed = fixed && e.Var != c.Var && changes[e.Var] == 0 && e.Rank() == 0 && e.Of.IsValue() && isPlain(e.Var)
		case *ir.Operation, *ir.IntConst:
		default:
			fixed = false
		}
		return fixed
	})
	return fixed
}

// neverMeet reports whether two elements cannot be the same in different trips.
func (c counted) neverMeet(a, b *ir.Index, changes map[*ir.Var]int) bool {
	if !ir.SameExpr(a.Base, b.Base) || a.Rank()+b.Rank() > 0 {
		return false
	}
	isFixed := func(e ir.Expr) bool { return c.isFixed(e, changes) }
	step, _ := ir.IntValue(c.Step)
	for d := range a.Subs {
		x, xOffset := ir.SplitOffset(a.Subs[d].Index)
		y, yOffset := ir.SplitOffset(b.Subs[d].Index)
		switch distance := xOffset - yOffset; {
		case !ir.SameExpr(x, y):
		case isFixed(x) && distance != 0:
			return true
		case isOffsetFrom(x, c.Var, isFixed) && (distance == 0 || step != 0 && distance%step != 0):
			return true
		}
	}
	return false
}

// isOffsetFrom reports whether e is index, plus or minus something fixed.
func isOffsetFrom(e ir.Expr, index *ir.Var, isFixed func(ir.Expr) bool) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return e.Var == index
	case *ir.Operation:
		switch {
		case e.Op == ir.Paren, e.Op == ir.Convert && e.Args[0].Type().Category == ir.Integer && e.Args[0].Type().Kind <= e.Of.Kind:
			return isOffsetFrom(e.Args[0], index, isFixed)
		case e.Op == ir.Add && isFixed(e.Args[0]):
			return isOffsetFrom(e.Args[1], index, isFixed)
		}
		return asSum(e) != nil && isFixed(e.Args[1]) && isOffsetFrom(e.Args[0], index, isFixed)
	default:
		return false
	}
}
