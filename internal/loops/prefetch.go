package loops

import (
	"slices"

	"ferry/internal/ir"
)

const (
	// fetchAhead is how many bytes past an element to fetch: a line that the next few trips of the outer loop will come to.
	fetchAhead = 128
	// workPerFetch is the elements and operations beside which a prefetch costs little, if the data was in the cache after all.
	workPerFetch = 5
)

// prefetchSweeps helps a sweep along a later subscript, as in a solve along k for each i of u(i, j, k). Each trip of such a
// loop takes a line of its own, so the processor sees no stream, though the loop around it walks steadily through those lines.
func prefetchSweeps(body []ir.Stmt) {
	for _, outer := range loopsIn(body) {
		inners := loopsIn(*outer.body)
		var fetched []ir.Expr
		for _, inner := range inners {
			if len(loopsIn(*inner.body)) > 0 || !inner.staysScalar() {
				continue
			}
			var fetches []ir.Stmt
			elements, _ := elementsIn(*inner.body, mostElements)
			work := len(elements) + arithmeticIn(*inner.body, variationOf(inner.Var, *inner.body))
			for _, e := range inner.sweptElements(outer) {
				if work >= workPerFetch*(len(fetches)+1) && !ir.IsAmong(e.Base, fetched) {
					fetched = append(fetched, e.Base)
					fetches = append(fetches, &ir.Prefetch{Where: ir.At(e.At), Element: e, Bytes: fetchAhead})
				}
			}
			*inner.body = append(fetches, *inner.body...)
		}
		prefetchSweeps(*outer.body)
	}
}

// staysScalar reports whether LLVM is unlikely to vectorize a loop, as it cannot once that has a prefetch.
func (c counted) staysScalar() bool {
	return isStraightforward(*c.body) && (*c.advice == ir.StayScalar || !*c.independent)
}

// sweptElements lists the tops of the columns that every trip uses, whose first long subscript follows the outer loop.
func (c counted) sweptElements(outer counted) (found []*ir.Index) {
	if step, constant := ir.IntValue(outer.Step); outer.Step != nil && (!constant || step < 0) {
		return nil
	}
	trips := variationOf(c.Var, *c.body)
	isFixed := trips.isFixed
	follows := func(e ir.Expr, index *ir.Var) bool { return isOffsetFrom(e, index, isFixed) }
	shortIndices := map[*ir.Var]bool{}
	for s := range ir.All[ir.Stmt](*c.body) {
		if short, _ := asCounted(s); short.Var != nil {
			shortIndices[short.Var] = true
		}
	}
	// A constant, or a short loop's index, suggests a short dimension.
	isSmall := func(e ir.Expr) bool {
		return ir.IsConstant(e) || ir.Contains(e, func(part ir.Expr) bool { return shortIndices[ir.Named(part)] && follows(e, ir.Named(part)) })
	}
	eachSureExpr(*c.body, func(e ir.Expr) {
		element, ok := e.(*ir.Index)
		if !ok || e.Rank() > 0 || !isName(element.Base) || trips.own[ir.Root(e)] || len(found) > mostElements {
			return
		}
		subs, d := slices.Clone(element.Subs), 0
		for ; d < len(subs) && isSmall(subs[d].Index); d++ {
			subs[d].Index = ir.LowerBound(element.Base, d)
		}
		if d < len(subs) && isFixed(subs[d].Index) && follows(subs[d].Index, outer.Var) &&
			slices.ContainsFunc(subs[d+1:], func(sub ir.Subscript) bool { return follows(sub.Index, c.Var) }) &&
			!slices.ContainsFunc(subs[d+1:], func(sub ir.Subscript) bool { return !isFixed(sub.Index) && !follows(sub.Index, c.Var) }) {
			found = append(found, ir.Subscripted(element.At, element.Base, subs))
		}
	})
	return found
}
