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
	var farReads, farSets, nearReads, nearSets int
	var looksUp, reverses, takesRecords bool
	for _, a := range plan.Accesses {
		switch {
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
	return opts.Zen && work <= mostSingledWork && !setsNeighbours(plan) && (*c.advice == ir.StayScalar || !readsNeighbours(plan))
}

func multipliesComplex(plan *lanes.Plan, line []ir.Stmt) (found bool) {
	eachExpr(line, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		found = found || ok && op.Of.Category == ir.Complex && (op.Op == ir.Mul || op.Op == ir.Div) && plan.Varies(e)
		return !found
	})
	return found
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

// readsNeighbours reports whether two elements that are read singly lie in one column, which may be short enough for LLVM to shuffle.
func readsNeighbours(plan *lanes.Plan) bool {
	var seen []*ir.Index
	for _, access := range plan.Accesses {
		a, ok := access.Element.(*ir.Index)
		if !ok || !access.Singly || len(a.Subs) < 2 {
			continue
		}
		if slices.ContainsFunc(seen, func(b *ir.Index) bool {
			return ir.SameExpr(a.Base, b.Base) && slices.EqualFunc(a.Subs[1:], b.Subs[1:], ir.SameSubscript)
		}) {
			return true
		}
		seen = append(seen, a)
	}
	return false
}
