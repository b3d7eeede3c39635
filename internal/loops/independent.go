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
// They may skip ahead, as CYCLE does.
func isStraightforward(body []ir.Stmt) bool { return onlyAssigns(body) && !hasImpureCalls(body) }

// onlyAssigns is isStraightforward, but for what functions may do.
func onlyAssigns(body []ir.Stmt) bool {
	ok := !jumpsOut(body) && !jumpsBack(body)
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			_, whole := s.To.(*ir.VarRef)
			ok = ok && ir.Root(s.To) != nil && s.To.Type().IsValue() && (!whole || isPlain(ir.Root(s.To)))
		case *ir.Do:
			ok = ok && ir.Parent(s.Var) == nil && isPlain(ir.Root(s.Var))
		case *ir.If, *ir.Block, *ir.Declare, *ir.Loop, *ir.Goto, *ir.Label:
		default:
			ok = false
		}
		return ok
	})
	return ok
}

func hasImpureCalls(body []ir.Stmt) (found bool) {
	ir.EachExpr(body, func(e *ir.Expr) { found = found || callsImpure(*e) })
	return found
}

func (c counted) hasNoDependence(aliases *alias.Scope) bool {
	return c.hasNoDependenceBut(aliases, nil)
}

// hasNoDependenceBut asks excuses, if there is one, about each pair of elements that may meet.
func (c counted) hasNoDependenceBut(aliases *alias.Scope, excuses func(set *ir.Index, other ir.Expr, isFixed func(ir.Expr) bool) bool) bool {
	elements, few := elementsIn(*c.body, mostElements)
	trips := variationOf(c.Var, *c.body)
	if !few || trips.changes[c.Var] > 0 {
		return false
	}
	mayChangeScalar := scalarsAmongElements(*c.body, aliases)
	for s := range ir.All[*ir.Assign](*c.body) {
		if _, whole := s.To.(*ir.VarRef); whole {
			continue
		}
		set, ok := s.To.(*ir.Index)
		if !ok || !isName(set.Base) || mayChangeScalar(set) || slices.ContainsFunc(elements, func(other ir.Expr) bool {
			return aliases.MayOverlap(set.Base, wholeOf(other)) && !c.neverMeet(set, other, trips.isFixed) && (excuses == nil || !excuses(set, other, trips.isFixed))
		}) {
			return false
		}
	}
	return true
}

// scalarsAmongElements returns a test of whether the statements name a scalar that may be an element of the array which they set.
func scalarsAmongElements(list []ir.Stmt, aliases *alias.Scope) func(set *ir.Index) bool {
	var scalars []ir.Expr
	eachRead(list, func(e ir.Expr) {
		if _, whole := e.(*ir.VarRef); isName(e) && (!whole || !isPlain(ir.Root(e))) && len(scalars) <= mostElements && !ir.IsAmong(e, scalars) {
			scalars = append(scalars, e)
		}
	})
	return func(set *ir.Index) bool {
		return len(scalars) > mostElements || slices.ContainsFunc(scalars, func(e ir.Expr) bool { return aliases.MayOverlap(set.Base, e) })
	}
}

// elementsIn lists the different array elements that the statements name, and the
// scalars that they reach through the pointers in those. It gives up if there are more than most.
func elementsIn(list []ir.Stmt, most int) (elements []ir.Expr, few bool) {
	eachExpr(list, func(e ir.Expr) bool {
		_, element := e.(*ir.Index)
		pointee := e.Rank() == 0 && ir.IsCell(e) && !isName(e)
		if (element || pointee) && len(elements) <= most && !ir.IsAmong(e, elements) {
			elements = append(elements, e)
		}
		return true
	})
	return elements, len(elements) <= most
}

// neverMeet reports whether two elements cannot be the same in different trips.
func (c counted) neverMeet(a *ir.Index, other ir.Expr, isFixed func(ir.Expr) bool) bool {
	b, ok := other.(*ir.Index)
	if !ok || !ir.SameExpr(a.Base, b.Base) || a.Rank()+b.Rank() > 0 {
		return false
	}
	step, _ := ir.IntValue(c.Step)
	for d := range a.Subs {
		x, xOffset := ir.SplitOffset(a.Subs[d].Index)
		y, yOffset := ir.SplitOffset(b.Subs[d].Index)
		switch distance := xOffset - yOffset; {
		case c.mirrors(x, xOffset, y, yOffset, isFixed), c.mirrors(y, yOffset, x, xOffset, isFixed):
			return true
		case !ir.SameExpr(x, y):
		case isFixed(x) && distance != 0:
			return true
		case isOffsetFrom(x, c.Var, isFixed) && (distance == 0 || step != 0 && distance%step != 0):
			return true
		}
	}
	return false
}

// mirrors reports whether the subscript down is n - i in a loop up to n/2, and no trip's is another trip's up. That may be i, or the same as down.
func (c counted) mirrors(up ir.Expr, upOffset int64, down ir.Expr, downOffset int64, isFixed func(ir.Expr) bool) bool {
	difference, subtracts := down.(*ir.Operation)
	half, divides := c.To.(*ir.Operation)
	if !subtracts || difference.Op != ir.Sub || ir.Named(difference.Args[1]) != c.Var || !divides || half.Op != ir.Div || !ir.IsInt(half.Args[1], 2) {
		return false
	}
	n, offset := ir.SplitOffset(difference.Args[0])
	if first, constant := ir.IntValue(c.From); !constant || first < 0 || !fitsInBlocks(c.Range) || !isFixed(n) || !ir.SameExpr(n, half.Args[0]) {
		return false
	}
	return ir.Named(up) == c.Var && upOffset <= offset+downOffset || ir.SameExpr(up, down) && upOffset == downOffset
}
