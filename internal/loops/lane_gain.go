package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/lanes"
)

// mostSingledWork bounds the arithmetic of a loop whose loads are worth a way round the gather instructions.
const mostSingledWork = 40

// gainsInLanes reports whether a plan beats both scalar code and LLVM's vectors.
func (c counted) gainsInLanes(plan *lanes.Plan, line []ir.Stmt, opts Options) bool {
	trips := variationOf(c.Var, line)
	work, divides, widest := arithmeticIn(line, trips), divisionsIn(line, trips) > 0, opts.VectorBits >= 512
	isLookedUp := c.lookedUpIn(line)
	var farReads, farSets, nearReads, nearSets int
	var looksUp, reverses, takesRecords bool
	for _, a := range plan.Accesses {
		switch {
		case a.Bytes == nil && !isLookedUp(a.Element):
			return false // LLVM may know more of such a subscript
		case a.HasGaps() && a.Element.Type().Category == ir.Complex:
			return false // LLVM shuffles those
		case a.IsNear() && a.Sets:
			nearSets++
		case a.IsNear():
			nearReads++
		case a.Sets:
			farSets++
		case a.Stride != 0 && !isInRecords(a.Element): // LLVM shuffles up to mostShuffled
		case a.Element.Type().Category != ir.Integer || a.Bytes != nil || work >= divisionCost: // scalar code is as fast if it just looks up integers
			farReads++
		}
		looksUp, reverses, takesRecords = looksUp || a.Bytes == nil, reverses || a.Stride == -1, takesRecords || a.Record != nil && a.Stride > 2
	}
	switch {
	case reachesBack(plan), *c.advice != ir.StayScalar && hasNeighbours(plan):
		return false
	case farSets > 0:
		return divides || multipliesComplex(plan, line) || nearReads > farSets && farReads == 0
	case leavesGaps(plan):
		// Narrower vectors take two steps for each shuffle.
		return widest || divides || plan.Width > 4 || slices.ContainsFunc(plan.Accesses, func(a lanes.Access) bool { return a.Stride == 1 })
	case farReads == 0:
		// LLVM goes up within each of its large steps down, which hides from the processor what to fetch next.
		return (reverses || takesRecords && widest) && !plan.HasSingles() && len(plan.Totals) == 0 && !setsNeighbours(plan)
	case looksUp && nearSets == 0:
		return false // such a sum is often short, as a sparse row is
	}
	return opts.Zen && work <= mostSingledWork && !setsNeighbours(plan)
}

func multipliesComplex(plan *lanes.Plan, line []ir.Stmt) (found bool) {
	eachExpr(line, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		found = found || ok && op.Of.Category == ir.Complex && (op.Op == ir.Mul || op.Op == ir.Div) && plan.Varies(e)
		return !found
	})
	return found
}

// reachesBack reports whether a whole vector would be loaded across what an earlier trip has set, and so wait for that store.
func reachesBack(plan *lanes.Plan) bool {
	order := laneOrder{Plan: plan}
	return slices.ContainsFunc(plan.Accesses, func(set lanes.Access) bool {
		return set.Sets && slices.ContainsFunc(plan.Accesses, func(read lanes.Access) bool {
			a, b := order.onlyMover(set.Element), order.onlyMover(read.Element)
			if read.Sets || read.Singly || a == nil || b == nil || !ir.SameExpr(a.Base, b.Base) {
				return false
			}
			behind := false
			for d := range a.Subs {
				distance, known := distanceBetween(a.Subs[d].Index, b.Subs[d].Index)
				slope, _ := ir.IntValue(plan.Slope(a.Subs[d].Index))
				if !known || slope == 0 && distance != 0 && d > 0 {
					return false
				}
				behind = behind || slope != 0 && distance/slope > 0
			}
			return behind
		})
	})
}

// leavesGaps reports whether the stores to some array skip a little of it each time.
func leavesGaps(plan *lanes.Plan) bool {
	return slices.ContainsFunc(plan.Accesses, func(a lanes.Access) bool {
		var parts []ir.Expr
		for _, b := range plan.Accesses {
			if b.Sets && ir.Root(a.Element) == ir.Root(b.Element) && ir.SameExpr(a.Bytes, b.Bytes) && !ir.IsAmong(b.Element, parts) {
				parts = append(parts, b.Element)
			}
		}
		return a.Sets && a.IsNear() && int64(len(parts)) < max(a.Stride, -a.Stride)
	})
}

// setsNeighbours is for a loop that leaves no gaps. LLVM joins its stores, if they fill each other's.
func setsNeighbours(plan *lanes.Plan) bool {
	return slices.ContainsFunc(plan.Accesses, func(a lanes.Access) bool { return a.Sets && a.HasGaps() })
}

// hasNeighbours reports whether two elements that move singly lie in one column, which may be short enough for LLVM to shuffle.
func hasNeighbours(plan *lanes.Plan) bool {
	var seen []*ir.Index
	for _, access := range plan.Accesses {
		a, ok := access.Element.(*ir.Index)
		if !ok || !access.Singly || len(a.Subs) < 2 {
			continue
		}
		if slices.ContainsFunc(seen, func(b *ir.Index) bool {
			return ir.SameExpr(a.Base, b.Base) && !ir.SameExpr(a, b) && slices.EqualFunc(a.Subs[1:], b.Subs[1:], ir.SameSubscript)
		}) {
			return true
		}
		seen = append(seen, a)
	}
	return false
}
