package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// mostShuffled is the longest stride, in elements, that LLVM handles with shuffles.
const mostShuffled = 8

// stridedCost prices the elements that a vector loop would gather or scatter. Those that it looks up count only if it sets one.
func (c counted) stridedCost(body []ir.Stmt) int {
	isLookedUp := c.lookedUpIn(body)
	for set := range ir.All[*ir.Assign](body) {
		if isLookedUp(set.To) {
			return c.gatheredCost(body)
		}
	}
	return costApart(body, c.apartIn(body))
}

// gatheredCost counts all those that it looks up too.
func (c counted) gatheredCost(body []ir.Stmt) int {
	isApart, isLookedUp := c.apartIn(body), c.lookedUpIn(body)
	return costApart(body, func(e ir.Expr) bool { return isApart(e) || isLookedUp(e) })
}

// apartIn returns a test of whether a use of an element is strided. LLVM cannot mask the shuffles of a short stride, so in a branch any counts.
func (c counted) apartIn(body []ir.Stmt) func(ir.Expr) bool {
	var sure []ir.Expr
	eachSureExpr(body, func(e ir.Expr) {
		if len(sure) < mostElements && c.needsShuffles(e) {
			sure = append(sure, e)
		}
	})
	masked := map[ir.Expr]bool{}
	ir.Inspect(body, func(s ir.Stmt) bool {
		test, ok := s.(*ir.If)
		if !ok {
			return true
		}
		for set := range ir.All[*ir.Assign]([]ir.Stmt{test}) {
			masked[set.To] = set.To.Type().IsValue()
			ir.InspectExpr(set.From, func(e ir.Expr) bool {
				masked[e] = e.Rank() == 0 && e.Type().IsValue() && c.needsShuffles(e) && !ir.IsAmong(e, sure)
				return true
			})
		}
		return false
	})
	spelled := c.recordsSpelledIn(body)
	// LLVM picks the parts out of large records well enough, but not if it has to put them back.
	setsRecords := false
	for set := range ir.All[*ir.Assign](body) {
		setsRecords = setsRecords || isInRecords(set.To) && c.isStrided(spelled(set.To))
	}
	return func(e ir.Expr) bool {
		if masked[e] && c.needsShuffles(e) {
			return true
		}
		return (setsRecords || !isInRecords(e)) && c.isStrided(spelled(e))
	}
}

// needsShuffles reports whether e, or each of its parts, does not lie beside the last trip's.
func (c counted) needsShuffles(e ir.Expr) bool {
	stride := c.strideOf(e)
	return stride > 1 || stride == 1 && e.Type().Category == ir.Complex
}

// isInRecords reports whether e is a part of an element of an array of records.
func isInRecords(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		if part, ok := e.(*ir.Component); ok && part.Field.IsIndirect() {
			return false
		} else if _, element := ir.Parent(e).(*ir.Index); ok && element {
			return true
		}
	}
	return false
}

// recordsSpelledIn returns what puts the index back in place of the copy that lowering makes for p(i)%v(:).
func (c counted) recordsSpelledIn(body []ir.Stmt) func(ir.Expr) ir.Expr {
	copies := map[*ir.Var]ir.Expr{}
	for set := range ir.All[*ir.Assign](body) {
		if to, whole := set.To.(*ir.VarRef); whole && to.Var.Is(ir.Synthetic) && isOffsetFrom(set.From, c.Var, ir.IsConstant) {
			copies[to.Var] = set.From
		}
	}
	return func(e ir.Expr) ir.Expr {
		if !isInRecords(e) {
			return e
		}
		return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return copies[ref.Var] })
	}
}

func costApart(body []ir.Stmt, isApart func(ir.Expr) bool) (cost int) {
	var seen []ir.Expr
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, _ := asCounted(s); inner.Var != nil {
			cost += inner.shortTrips() * costApart(*inner.body, isApart)
			return false
		}
		var set ir.Expr
		if s, ok := s.(*ir.Assign); ok {
			set = s.To
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				switch {
				case !isApart(e):
				case e == set:
					cost += scatterCost
				case len(seen) < mostElements && !ir.IsAmong(e, seen):
					seen = append(seen, e)
				}
				return true
			})
		}})
		return true
	})
	return cost + gatherCost*len(seen)
}

// isStrided reports whether an element moves from trip to trip by more than LLVM can handle with shuffles, or by a distance that it cannot know.
func (c counted) isStrided(e ir.Expr) bool {
	return e.Rank() == 0 && e.Type().IsValue() && c.strideOf(e) > mostShuffled
}

// strideOf counts the elements from one trip's e to the next's, up to just past mostShuffled.
func (c counted) strideOf(e ir.Expr) int64 {
	if part, ok := e.(*ir.Component); ok && !part.Field.IsIndirect() && !part.Base.Type().Class {
		// The shuffles of a record's parts take twice the work, since LLVM seldom finds them all in use.
		return c.strideOf(part.Base) * min(2*layout.Size(part.Base.Type())/layout.Word, mostShuffled+1)
	}
	element, ok := e.(*ir.Index)
	if !ok || ir.Named(element.Base) == nil {
		return 0
	}
	stride := int64(1)
	for d, extent := range ir.Named(element.Base).Shape() {
		if sub := element.Subs[d].Index; ir.Uses(sub, c.Var) && c.hasUnknownSteps(sub) {
			return mostShuffled + 1
		} else if ir.Uses(sub, c.Var) {
			return stride
		}
		if stride *= min(extent, mostShuffled+1); extent == ir.Unknown {
			stride = mostShuffled + 1
		}
		stride = min(stride, mostShuffled+1)
	}
	return c.strideOf(element.Base)
}

// hasUnknownSteps reports whether a subscript that follows the index moves by a variable, as that of a(::k) does.
func (c counted) hasUnknownSteps(sub ir.Expr) bool {
	return c.Step != nil && !ir.IsConstant(c.Step) || ir.Contains(sub, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		return ok && op.Op == ir.Mul && ir.Uses(e, c.Var) && !slices.ContainsFunc(op.Args, ir.IsConstant)
	})
}

// lookedUpIn returns a test of whether an element has a subscript or a descriptor that each trip takes from an array.
// None counts in a loop with branches, since a mask costs less than mispredicting them.
func (c counted) lookedUpIn(body []ir.Stmt) func(ir.Expr) bool {
	for range ir.All[*ir.If](body) {
		return func(ir.Expr) bool { return false }
	}
	loaded := map[*ir.Var]bool{}
	isLoaded := func(e ir.Expr) bool {
		return ir.Contains(e, func(part ir.Expr) bool {
			_, element := part.(*ir.Index)
			return loaded[ir.Named(part)] || element && ir.Uses(part, c.Var)
		})
	}
	for set := range ir.All[*ir.Assign](body) {
		if to, whole := set.To.(*ir.VarRef); whole && to.Of.Category == ir.Integer && isLoaded(set.From) {
			loaded[to.Var] = true
		}
	}
	return func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		return ok && (slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool { return isLoaded(sub.Index) }) ||
			ir.IsCell(element.Base) && isLoaded(element.Base))
	}
}
