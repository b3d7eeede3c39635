package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

const (
	// mostUnrolledEarly is the most trips of a light loop that LLVM unrolls before it vectorizes.
	mostUnrolledEarly = 64
	// joinedLanes is the fewest neighbours that make a useful vector.
	joinedLanes = ir.ShortLanes
)

// keepColumnsTogether is for a loop around others that run down columns of a constant length. LLVM unrolls those, and would
// then take a lane from each of many columns. If the outer loop is kept scalar, it joins the neighbours in one column instead.
func keepColumnsTogether(body []ir.Stmt, opts Options, aliases *alias.Scope) {
	for s := range ir.All[ir.Stmt](body) {
		loop, _ := asCounted(s)
		nest, _ := s.(*ir.Loop)
		split := splitAtColumns(nest)
		if split != nil {
			loop, _ = asCounted(split)
		}
		if loop.Var == nil || *loop.advice != 0 && *loop.advice != ir.StayScalar {
			continue
		}
		columns := loop.gainfulColumns(opts)
		if len(columns) == 0 {
			continue
		}
		*loop.advice = ir.StayScalar
		for _, column := range columns {
			column.vectorizeIfUnjoinable(opts, aliases)
		}
		if split != nil {
			*s.(*ir.Loop) = *split
		}
	}
}

func isUnrolledEarly(r ir.Range) bool {
	trips, constant := ir.IntValue(ir.TripCount(r.From, r.To, r.Step))
	return constant && trips <= mostUnrolledEarly
}

// splitAtColumns returns a copy of a nest, which may be nil, with the ranges that LLVM will unroll in loops of their own. It is nil if there are none.
func splitAtColumns(nest *ir.Loop) *ir.Loop {
	if nest == nil {
		return nil
	}
	outer := *nest
	for last := len(outer.Ranges) - 1; last > 0 && isUnrolledEarly(outer.Ranges[last]); last-- {
		inner := &ir.Loop{Where: nest.Where, Ranges: outer.Ranges[last:], Body: outer.Body, Independent: outer.Independent, Advice: outer.Advice}
		outer.Ranges, outer.Body, outer.Independent, outer.Advice = slices.Clip(outer.Ranges[:last]), []ir.Stmt{inner}, false, 0
	}
	if len(outer.Ranges) == len(nest.Ranges) {
		return nil
	}
	return &outer
}

// gainfulColumns returns the loops inside that run down columns, if taking those apart would cost more than the arithmetic that it saves.
func (c counted) gainfulColumns(opts Options) (columns []counted) {
	body, unrolled := *c.body, true
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, _ := asCounted(s); inner.Var != nil && unrolled {
			unrolled, columns = isUnrolledEarly(inner.Range), append(columns, inner)
		}
		return unrolled
	})
	if !unrolled || len(columns) == 0 {
		return nil
	}
	trips, stride := variationOf(c.Var, body), c.stridesIn(body)
	work := func(body []ir.Stmt) int {
		return arithmeticIn(body, trips) + divisionsIn(body, trips)*dividerWait(opts)
	}
	saved, leastCostly := work(body), int64(joinedLanes)
	columns = slices.DeleteFunc(columns, func(inner counted) bool {
		element := inner.columnElement(stride)
		if element == nil {
			return true
		}
		n := inner.shortTrips()
		saved -= (n - n/joinedLanes - n%joinedLanes) * work(*inner.body)
		// The shortest strides are shuffled for next to nothing, unless that leaves gaps or takes masks.
		if int64(n) < stride(element) || hasChoices(*inner.body) {
			leastCostly = 2
		}
		return false
	})
	if len(columns) == 0 || slices.ContainsFunc(columns, func(inner counted) bool { return inner.crossesRows(stride) }) {
		return nil
	}
	gathered := costApart(body, func(e ir.Expr) bool { return stride(e) >= mostShuffled })
	shuffled := costApart(body, func(e ir.Expr) bool { return stride(e) >= leastCostly && stride(e) < mostShuffled }) / gatherCost
	if gathered+shuffled <= saved {
		return nil
	}
	return columns
}

// stridesIn returns strideOf for any expression. It sees through temporaries, and takes what is looked up to be far apart.
func (c counted) stridesIn(body []ir.Stmt) func(ir.Expr) int64 {
	isLookedUp, follows := c.lookedUpIn(body), map[*ir.Var]ir.Expr{}
	for set := range ir.All[*ir.Assign](body) {
		if to, whole := set.To.(*ir.VarRef); whole && to.Var.Is(ir.Synthetic) && ir.Uses(set.From, c.Var) {
			follows[to.Var] = set.From
		}
	}
	return func(e ir.Expr) int64 {
		switch {
		case e.Rank() > 0 || !e.Type().IsValue() || ir.Parent(e) == nil:
			return 0
		case isLookedUp(e):
			return mostShuffled
		}
		return c.strideOf(ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return follows[ref.Var] }))
	}
}

// columnElement returns an element that moves to its neighbour in this loop, and farther in the one around it. One that is only read needs many trips.
func (c counted) columnElement(outerStride func(ir.Expr) int64) (found ir.Expr) {
	isFixed := variationOf(c.Var, *c.body).isFixed
	note := func(e ir.Expr) bool {
		if element, ok := e.(*ir.Index); ok && found == nil && outerStride(e) > 1 && isOffsetFrom(element.Subs[0].Index, c.Var, isFixed) {
			found = e
		}
		return found == nil
	}
	for set := range ir.All[*ir.Assign](*c.body) {
		if n := int64(c.shortTrips()); note(set.To) && (n > mostShuffled || n == mostShuffled && set.To.Type().Kind >= 8) {
			ir.InspectExpr(set.From, note)
		}
	}
	return found
}

// crossesRows reports whether this loop moves an element that the one around it moves to its neighbour, as in a transposition.
func (c counted) crossesRows(outerStride func(ir.Expr) int64) (found bool) {
	eachExpr(*c.body, func(e ir.Expr) bool {
		found = found || outerStride(e) == 1 && ir.Uses(e, c.Var)
		return !found
	})
	return found
}

func hasChoices(body []ir.Stmt) (found bool) {
	for range ir.All[*ir.If](body) {
		return true
	}
	for set := range ir.All[*ir.Assign](body) {
		found = found || set.To.Type().Category == ir.Real && ir.Contains(set.From, func(e ir.Expr) bool {
			op, ok := e.(*ir.Operation)
			return ok && op.Op == ir.Choose || isChoosingCall(e)
		})
	}
	return found
}

// isChoosingCall accepts a call of a function that is a few branches among scalars, as a limiter is.
func isChoosingCall(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	if !ok || bodyOf(call) == nil || slices.ContainsFunc(call.Args, func(arg ir.Expr) bool { return arg == nil || arg.Rank() > 0 || !isArithmetic(arg) }) {
		return false
	}
	callee, branches, plain := bodyOf(call), false, true
	for s := range ir.All[ir.Stmt](callee.Body) {
		_, isIf := s.(*ir.If)
		branches = branches || isIf
	}
	ir.EachExpr(callee.Body, func(e *ir.Expr) { plain = plain && isArithmetic(*e) })
	return branches && plain && !hasInnerWork(callee.Body)
}

// vectorizeIfUnjoinable keeps a loop with branches or math for the vectorizer, since LLVM would not join its unrolled trips.
func (c counted) vectorizeIfUnjoinable(opts Options, aliases *alias.Scope) {
	body := *c.body
	if !opts.Aggressive || !hasChoices(body) && !hasSlowMath(body, 0) || !c.suitsVectors(aliases) {
		return
	}
	*c.independent = true
	switch n := c.shortTrips(); {
	case n%(2*joinedLanes) == 0:
		*c.advice = ir.WholeVectors
	case n%joinedLanes != 0 && opts.VectorBits >= 512 && !c.mayFaultOnZeros() && !readsWhatItSets(body, aliases):
		// A masked vector reaches into the next column, whose load would wait for the store.
		*c.advice = ir.PartOfVector
	case n >= joinedLanes:
		*c.advice = ir.OneVector
	}
}

// suitsVectors reports whether LLVM can vectorize a short loop, and needs no gathers for it.
func (c counted) suitsVectors(aliases *alias.Scope) bool {
	body := *c.body
	suits := slices.Contains([]ir.Advice{0, ir.Vectorize, ir.VectorizeCall}, *c.advice) && fitsInBlocks(c.Range) && !hasInnerWork(body) && isStraightforward(body)
	ir.EachExpr(body, func(e *ir.Expr) { suits = suits && isArithmetic(withoutChoosingCalls(*e)) && !isVolatile(*e) })
	carried := exposedIn(body)
	for set := range ir.All[*ir.Assign](body) {
		step, _ := set.From.(*ir.Operation)
		waits := ir.Parent(set.To) == nil && slices.Contains(carried, ir.Root(set.To)) && (step == nil || !step.Regroup)
		suits = suits && !waits && set.To.Type().Kind <= 8 && set.To.Type().Category != ir.Complex
	}
	return suits && c.gatheredCost(body) == 0 && (*c.independent || c.hasNoDependence(aliases))
}

func withoutChoosingCalls(e ir.Expr) ir.Expr {
	if isChoosingCall(e) && e.Type().Category == ir.Real {
		return ir.Float(e.Type(), 0)
	}
	return ir.MapOperands(e, withoutChoosingCalls)
}

func readsWhatItSets(body []ir.Stmt, aliases *alias.Scope) (found bool) {
	results := map[ir.Expr]bool{}
	for set := range ir.All[*ir.Assign](body) {
		results[set.To] = ir.Parent(set.To) != nil
	}
	eachExpr(body, func(e ir.Expr) bool {
		if _, element := e.(*ir.Index); element && !results[e] {
			for result, isElement := range results {
				found = found || isElement && aliases.MayOverlap(wholeOf(result), wholeOf(e))
			}
		}
		return !found
	})
	return found
}
