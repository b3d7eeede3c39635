package loops

import (
	"slices"

	"ferry/internal/ir"
)

// What the parts of a loop cost, in simple operations. An element that is not beside the last trip's is fetched lane by lane.
const (
	stridedCost  = 5
	divisionCost = 4
	slowMathCost = 50
)

// keepStridedScalar stops LLVM from vectorizing a loop like that over i of u(1:5, i), with little arithmetic for
// each element. LLVM underrates gathering them. It can still join the statements for neighbouring elements.
func keepStridedScalar(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if loop.Var == nil || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		if !ok {
			*loop.scalar = isSmallBlock(s, loop)
			return true
		}
		*loop.scalar = stridedCost*loop.stridedElements(*loop.body) > arithmeticIn(*loop.body)
		return false
	})
}

// isSmallBlock reports whether a short loop runs over the columns of a small matrix. Vectorized, it would scatter each row.
func isSmallBlock(s ir.Stmt, loop counted) bool {
	nest, isNest := s.(*ir.Loop)
	if isNest && slices.ContainsFunc(nest.Ranges, func(r ir.Range) bool { return isLong(r.From, r.To, r.Step) }) {
		return false
	}
	return (isNest && len(nest.Ranges) > 1 || hasInnerWork(*loop.body)) && !hasSlowMath(*loop.body, deepestCall)
}

// stridedElements counts those whose distance from trip to trip is known only when the program runs.
func (c counted) stridedElements(body []ir.Stmt) (count int) {
	var seen []ir.Expr
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, ok := s.(*ir.Do); ok {
			count += int(shortTrips(inner)) * c.stridedElements(inner.Body)
			return false
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				if c.isStrided(e) && len(seen) < mostElements && !slices.ContainsFunc(seen, func(other ir.Expr) bool { return ir.SameExpr(e, other) }) {
					seen = append(seen, e)
				}
				return true
			})
		}})
		return true
	})
	return count + len(seen)
}

func (c counted) isStrided(e ir.Expr) bool {
	element, ok := e.(*ir.Index)
	if !ok || ir.Uses(element.Subs[0].Index, c.Var) || ir.Named(element.Base) == nil || ir.Named(element.Base).Shape()[0] != ir.Unknown {
		return false
	}
	return slices.ContainsFunc(element.Subs[1:], func(sub ir.Subscript) bool { return ir.Uses(sub.Index, c.Var) })
}

func shortTrips(loop *ir.Do) int64 {
	if loop.Var.Type().Category != ir.Integer {
		return 1
	}
	trips, _ := ir.IntValue(ir.TripCount(loop.From, loop.To, loop.Step))
	return max(trips, 1)
}

func arithmeticIn(body []ir.Stmt) (cost int) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, ok := s.(*ir.Do); ok {
			cost += int(shortTrips(inner)) * arithmeticIn(inner.Body)
			return false
		}
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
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
			return stridedCost // in a scalar loop each step waits for the last
		case e.Op == ir.Div || e.Name == "sqrt":
			return divisionCost
		case e.Op != ir.Paren:
			return 1
		}
	default:
	}
	return 0
}
