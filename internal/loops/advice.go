package loops

import (
	"slices"

	"ferry/internal/ir"
)

// What the parts of a loop cost, in simple operations. An element that is not beside the last trip's is fetched lane by lane.
const (
	gatherCost   = 5
	scatterCost  = 10
	divisionCost = 4
	slowMathCost = 50
)

// adviseVectorizer corrects LLVM's estimates. It underrates gathering, and so would vectorize a loop like that over i of u(1:5, i) with
// little arithmetic for each element; it can still join the statements for neighbouring elements. It also underrates math functions.
func adviseVectorizer(body []ir.Stmt, vectorMath bool) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, long := asCounted(s)
		switch {
		case loop.Var == nil || *loop.advice == ir.StayScalar || len(loopsIn(*loop.body)) > 0:
			return true
		case !long && isSmallBlock(s, loop), long && loop.stridedCost(*loop.body) > arithmeticIn(*loop.body, variationOf(loop.Var, *loop.body)):
			*loop.advice = ir.StayScalar
		case long && vectorMath && *loop.independent && alwaysCallsMath(*loop.body, loop.Var):
			*loop.advice = ir.Vectorize
		}
		return !long
	})
}

// alwaysCallsMath reports whether each trip of a loop has math of its own to do, of which libmvec has wider forms.
func alwaysCallsMath(body []ir.Stmt, index *ir.Var) (found bool) {
	trips := variationOf(index, body)
	ir.Inspect(body, func(s ir.Stmt) bool {
		if set, ok := s.(*ir.Assign); ok {
			ir.InspectExpr(set.From, func(e ir.Expr) bool {
				op, ok := e.(*ir.Operation)
				found = found || ok && op.Of.Kind <= 8 && isSlowMath(op) && (op.Op == ir.Pow || ir.HasVectorForm(op.Name)) && !trips.isFixed(e)
				return ok && op.Op != ir.Choose
			})
		}
		_, block := s.(*ir.Block)
		return block
	})
	return found
}

// isSmallBlock reports whether a short loop runs over the columns of a small matrix. Vectorized, it would scatter each row.
func isSmallBlock(s ir.Stmt, loop counted) bool {
	nest, isNest := s.(*ir.Loop)
	if isNest && slices.ContainsFunc(nest.Ranges, func(r ir.Range) bool { return isLong(r.From, r.To, r.Step) }) {
		return false
	}
	return (isNest && len(nest.Ranges) > 1 || hasInnerWork(*loop.body)) && !hasSlowMath(*loop.body, deepestCall)
}

// stridedCost prices the elements that a vector loop would gather or scatter.
func (c counted) stridedCost(body []ir.Stmt) (cost int) {
	var seen []ir.Expr
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, _ := asCounted(s); inner.Var != nil {
			cost += inner.shortTrips() * c.stridedCost(*inner.body)
			return false
		}
		var set ir.Expr
		if s, ok := s.(*ir.Assign); ok {
			set = s.To
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				switch {
				case !c.isStrided(e):
				case e == set:
					cost += scatterCost
				case len(seen) < mostElements && !slices.ContainsFunc(seen, func(other ir.Expr) bool { return ir.SameExpr(e, other) }):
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
	const mostShuffled = 8
	element, ok := e.(*ir.Index)
	if !ok || ir.Named(element.Base) == nil {
		return false
	}
	stride := int64(1)
	for d, extent := range ir.Named(element.Base).Shape() {
		if ir.Uses(element.Subs[d].Index, c.Var) {
			return stride > mostShuffled
		}
		if stride *= min(extent, mostShuffled+1); extent == ir.Unknown {
			stride = mostShuffled + 1
		}
		stride = min(stride, mostShuffled+1)
	}
	return false
}

func (c counted) shortTrips() int {
	trips, _ := ir.IntValue(ir.TripCount(c.From, c.To, c.Step))
	return int(max(trips, 1))
}

// arithmeticIn leaves out what is the same in each trip.
func arithmeticIn(body []ir.Stmt, trips variation) (cost int) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, _ := asCounted(s); inner.Var != nil {
			cost += inner.shortTrips() * arithmeticIn(*inner.body, trips)
			return false
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				if isBrief(e) && trips.isFixed(e) {
					return false
				}
				cost += costOf(e)
				return !ir.IsDesignator(e)
			})
		}})
		return true
	})
	return cost
}

func costOf(e ir.Expr) int {
	switch e := e.(type) {
	case *ir.Call:
		return slowMathCost
	case *ir.Operation:
		switch {
		case isSlowMath(e):
			return slowMathCost
		case e.Regroup:
			return gatherCost // in a scalar loop each step waits for the last
		case e.Op == ir.Div || e.Name == "sqrt":
			return divisionCost
		case e.Op != ir.Paren:
			return 1
		}
	default:
	}
	return 0
}
