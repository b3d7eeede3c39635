package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
)

// leastShortWork is the arithmetic in a trip that pays for taking a vector's lanes apart afterwards.
const leastShortWork = 12

// vectorizeShortLoops runs the first four trips of a loop over a small local vector as one. LLVM would unroll
// the loop and keep the vector in scalars, and it joins scalar arithmetic only where that ends in stores.
func vectorizeShortLoops(p *ir.Proc, aliases *alias.Scope) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		do, ok := s.(*ir.Do)
		if !ok {
			return s
		}
		outer, long := asCounted(do)
		if !long || *outer.independent || len(loopsIn(do.Body)) > 0 {
			return s
		}
		for i, s := range do.Body {
			if short, ok := s.(*ir.Do); ok && gainsAsOneVector(short, aliases) {
				do.Body[i] = withFirstAsVector(short, p)
			}
		}
		return s
	})
}

func gainsAsOneVector(s *ir.Do, aliases *alias.Scope) bool {
	loop, _ := asCounted(s)
	if loop.Var == nil || !fitsInBlocks(loop.Range) || !ir.IsConstant(loop.From) || loop.shortTrips() < ir.ShortLanes || hasInnerWork(s.Body) || !onlyComputes(s.Body) {
		return false
	}
	for set := range ir.All[*ir.Assign](s.Body) {
		if v := ir.Root(set.To); v.Storage != ir.Local || v.Rank() != 1 || set.To.Type().Category != ir.Real || set.To.Type().Kind > 8 {
			return false
		}
	}
	trips, adjacent := variationOf(loop.Var, s.Body), true
	eachExpr(s.Body, func(e ir.Expr) bool {
		if element, ok := e.(*ir.Index); ok && ir.Uses(e, loop.Var) {
			adjacent = adjacent && ir.IsSimplyContiguous(element.Base) && isOffsetFrom(element.Subs[0].Index, loop.Var, trips.isFixed)
			for _, sub := range element.Subs[1:] {
				adjacent = adjacent && trips.isFixed(sub.Index)
			}
		}
		return adjacent
	})
	return adjacent && !hasSlowMath(s.Body, 0) && arithmeticIn(s.Body, trips) >= leastShortWork && loop.hasNoDependence(aliases)
}

func withFirstAsVector(s *ir.Do, p *ir.Proc) ir.Stmt {
	body, ok := inlined(s.Body, p)
	if !ok {
		return s
	}
	t := s.Var.Type()
	first, _ := ir.IntValue(s.From)
	vector := &ir.Do{Where: s.Where, Var: s.Var, From: s.From, To: ir.Int(t, first+ir.ShortLanes-1), Body: body, Independent: true, Advice: ir.OneVector}
	s.From = ir.Int(t, first+ir.ShortLanes)
	return &ir.Block{Where: s.Where, Body: []ir.Stmt{vector, s}}
}
