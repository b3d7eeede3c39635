package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
)

// keepTripsInOrder protects the loops in which a trip comes back to a strided element that it has set. LLVM gathers the loads
// or stores of neighbours, such as z%re and z%im, in one place, and moves them past any access on which it has noted no dependence.
// It notes none in a loop that is marked independent, nor in one that uses an array at distances which it has to test.
func keepTripsInOrder(body []ir.Stmt, aliases *alias.Scope) {
	gapped := namesWithGaps(body)
	for s := range ir.All[ir.Stmt](body) {
		loop, _ := asCounted(s)
		if loop.Var == nil || *loop.advice == ir.StayScalar || *loop.advice == ir.InLanes {
			continue
		}
		innermost := len(loopsIn(*loop.body)) == 0
		if !innermost && !*loop.independent {
			continue
		}
		t := loop.trip(gapped, aliases)
		*loop.independent = *loop.independent && !t.revisitsStrided(t.mayMeet)
		if innermost && !*loop.independent && t.revisitsStrided(t.mayMeetUntested) && t.hasUnknownDistance() {
			*loop.advice = ir.StayScalar
		}
	}
}

// namesWithGaps finds the pointers and associate names that LLVM sees being given a stride.
func namesWithGaps(body []ir.Stmt) map[*ir.Var]bool {
	gapped := map[*ir.Var]bool{}
	note := func(name *ir.Var, target ir.Expr) {
		section, _ := target.(*ir.Index)
		if section != nil && ir.IsWholeArray(section.Base) && section.Subs[0].Index == nil && section.Subs[0].Step == nil {
			target = section.Base
		}
		gapped[name] = gapped[name] || gapped[ir.Named(target)] || ir.IsDesignator(target) && !ir.IsWholeArray(target)
	}
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Associate:
			note(s.Var, s.Selector)
		case *ir.PointAt:
			note(ir.Named(s.Pointer), s.Target)
		}
	}
	return gapped
}

// hasPair tests each chosen access with those that may be to the same array, if either is a store.
// inOrder says that a store comes first. If that would take long, it takes it that some pair passes.
func (t *trip) hasPair(chosen func(access) bool, test func(a, b ir.Expr, inOrder bool) bool) bool {
	budget := 10 * mostElements * mostElements
	for i, a := range t.accesses {
		if !chosen(a) {
			continue
		}
		if budget -= len(t.accesses); budget < 0 {
			return true
		}
		for j, b := range t.accesses {
			if (a.sets || b.sets) && t.aliases.MayOverlap(a.whole, b.whole) && test(a.element, b.element, a.sets && i < j || b.sets && j < i) {
				return true
			}
		}
	}
	return false
}

func (t *trip) revisitsStrided(meet func(a, b ir.Expr) bool) bool {
	return t.hasPair(func(a access) bool { return a.strided }, func(a, b ir.Expr, inOrder bool) bool {
		// A lone inner loop whose counter is a subscript comes to that element once.
		once := t.loops == 1 && ir.SameExpr(a, b) && t.isCounted(a)
		return (inOrder || t.loops > 0 && !once) && meet(a, b)
	})
}

func (t *trip) isCounted(e ir.Expr) bool {
	return ir.Contains(e, func(x ir.Expr) bool { return t.counters[ir.Named(x)] })
}

func (t *trip) mayMeet(a, b ir.Expr) bool {
	return t.shifts(a, ir.Root(a)) || t.shifts(b, ir.Root(b)) || t.aliases.MayOverlap(a, b)
}

// mayMeetUntested leaves out the elements of an array whose distance LLVM has to test. It sees through temporaries.
func (t *trip) mayMeetUntested(a, b ir.Expr) bool {
	x, y := lastElement(a), lastElement(b)
	if !ir.SameExpr(x.Base, y.Base) || t.knowsDistance(a, b) {
		return t.mayMeet(a, b)
	}
	for d := range x.Subs {
		if i, j := t.termOf(x.Subs[d].Index), t.termOf(y.Subs[d].Index); !ir.SameExpr(i, j) && (t.isTemporary(i) || t.isTemporary(j)) {
			return t.mayMeet(a, b)
		}
	}
	return false
}

func (t *trip) isTemporary(e ir.Expr) bool {
	return ir.Contains(e, func(x ir.Expr) bool {
		ref, ok := x.(*ir.VarRef)
		return ok && (ref.Var.Is(ir.Synthetic) || t.changes[ref.Var] > 0)
	})
}

func (t *trip) hasUnknownDistance() bool {
	return t.hasPair(func(a access) bool { return a.sets }, func(a, b ir.Expr, _ bool) bool { return !t.knowsDistance(a, b) })
}

func (t *trip) knowsDistance(a, b ir.Expr) bool {
	x, y := lastElement(a), lastElement(b)
	if !ir.SameExpr(x.Base, y.Base) {
		return false
	}
	for d := range x.Subs {
		i, j := x.Subs[d].Index, y.Subs[d].Index
		if !ir.SameExpr(t.termOf(i), t.termOf(j)) || !ir.SameExpr(i, j) && x.Base.Shape()[:d].Size() == ir.Unknown {
			return false
		}
	}
	return true
}

// termOf leaves out of a subscript what is constant once the inner loops are unrolled. That may leave nil.
func (t *trip) termOf(e ir.Expr) ir.Expr {
	op, computes := e.(*ir.Operation)
	switch {
	case ir.IsConstant(e) || t.counters[ir.Named(e)]:
		return nil
	case !computes:
	case op.Op == ir.Paren || op.Op == ir.Convert, asSum(e) != nil && t.termOf(op.Args[1]) == nil:
		return t.termOf(op.Args[0])
	case op.Op == ir.Add && ir.IsConstant(op.Args[0]):
		return t.termOf(op.Args[1])
	}
	return e
}
