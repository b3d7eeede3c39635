package loops

import (
	"cmp"
	"math"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// What the parts of a loop cost, in simple operations. An element that is not beside the last trip's is fetched lane by lane.
const (
	gatherCost   = 5
	scatterCost  = 10
	shuffleCost  = 2
	divisionCost = 4
	slowMathCost = 50
)

// adviseVectorizer corrects LLVM's estimates. It underrates gathering, and so would vectorize a loop like that over i of u(1:5, i) with
// little arithmetic for each element; it can still join the statements for neighbouring elements. It also underrates math functions.
func adviseVectorizer(body []ir.Stmt, opts Options) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, long := asCounted(s)
		switch {
		case loop.Var == nil || *loop.advice == ir.StayScalar || *loop.advice == ir.FewTrips || len(loopsIn(*loop.body)) > 0:
			return true
		case long:
			*loop.advice = cmp.Or(loop.bestAdvice(opts), *loop.advice)
		case isSmallBlock(s, loop):
			*loop.advice = ir.StayScalar
		}
		return !long
	})
}

// bestAdvice is for a long innermost loop. It is 0 if LLVM needs none.
func (c counted) bestAdvice(opts Options) ir.Advice {
	body, widest := *c.body, opts.VectorBits >= 512
	arithmetic := arithmeticIn(body, variationOf(c.Var, body))
	saved := arithmetic + c.divisions()*dividerWait(opts)
	switch strided := c.stridedCost(body); {
	case c.reversesRecords():
		return ir.SingleTrips
	case strided+c.gapCost() > saved, opts.Zen && c.gatheredCost(body) > saved, arithmetic == 0 && c.copiesUnevenly():
		return ir.StayScalar
	case opts.Aggressive && *c.independent && alwaysCallsMath(body, c.Var):
		if widest && arithmetic < 2*slowMathCost {
			return ir.VectorizeCall
		}
		return ir.Vectorize
	case widest && strided == 0 && *c.independent && arithmetic < slowMathCost && c.divisions() > 0:
		return ir.TwoVectors
	case strided == 0 && *c.independent && c.onlyMultipliesComplex():
		return ir.FourTrips
	case widest && strided == 0 && isLightFold(body):
		return ir.TwoVectors
	}
	return 0
}

// isOpenToAdvice reports whether a loop's advice, if any, rests only on the cost of its parts.
func isOpenToAdvice(given ir.Advice) bool {
	return given == 0 || given == ir.StayScalar || given == ir.TwoVectors
}

// dividerWait is what a scalar loop loses at each division, beyond divisionCost. Zen's divider does a whole vector in the time of one number.
func dividerWait(opts Options) int {
	if opts.Zen {
		return 14
	}
	return 6
}

// divisions counts the real divisions and square roots that each trip has of its own.
func (c counted) divisions() int { return divisionsIn(*c.body, variationOf(c.Var, *c.body)) }

func usesDivider(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ok && op.Of.Category == ir.Real && (op.Op == ir.Div && !dividesByPowerOfTwo(op) || op.Name == "sqrt")
}

// dividesByPowerOfTwo accepts a real division that LLVM turns into a product.
func dividesByPowerOfTwo(e *ir.Operation) bool {
	divisor, constant := e.Args[1].(*ir.RealConst)
	if !constant {
		return false
	}
	fraction, _ := math.Frexp(divisor.Value)
	return math.Abs(fraction) == 0.5
}

func divisionsIn(body []ir.Stmt, trips variation) (count int) {
	eachSureExpr(body, func(e ir.Expr) {
		if usesDivider(e) && !trips.isFixed(e) {
			count++
		}
	})
	ir.Inspect(body, func(s ir.Stmt) bool {
		if inner, _ := asCounted(s); hasFewTripsButSome(s) && !hasInnerWork(*inner.body) {
			count += (inner.shortTrips() - 1) * divisionsIn(*inner.body, trips)
		}
		_, block := s.(*ir.Block)
		return block
	})
	return count
}

// copiesUnevenly reports whether a loop makes one assignment, which takes a subscript from an array or leaves gaps.
func (c counted) copiesUnevenly() bool {
	sets := slices.Collect(ir.All[*ir.Assign](*c.body))
	if len(sets) != 1 {
		return false
	}
	inSubscripts := func(e ir.Expr, test func(ir.Expr) bool) bool {
		element, ok := e.(*ir.Index)
		return ok && slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool {
			return sub.Index != nil && ir.Contains(sub.Index, func(x ir.Expr) bool { return test(x) && ir.Uses(x, c.Var) })
		})
	}
	isElement := func(e ir.Expr) bool { _, ok := e.(*ir.Index); return ok }
	skips := func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		return ok && op.Op == ir.Mul && !ir.IsInt(op.Args[1], -1)
	}
	return inSubscripts(sets[0].From, isElement) || inSubscripts(sets[0].To, isElement) || inSubscripts(sets[0].To, skips)
}

// reversesRecords accepts a loop that only copies large records, and goes down through them. Unrolled, it is slower from the second cache.
func (c counted) reversesRecords() bool {
	const leastBytes = 32
	if len(*c.body) != 1 {
		return false
	}
	set, ok := (*c.body)[0].(*ir.Assign)
	return ok && set.To.Type().Category == ir.Record && layout.Size(set.To.Type()) >= leastBytes && ir.Contains(set.From, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		return ok && (op.Op == ir.Mul && ir.IsInt(op.Args[1], -1) && ir.Uses(e, c.Var) || op.Op == ir.Sub && ir.Uses(op.Args[1], c.Var))
	})
}

// isLightFold accepts a reduction whose step is over before the next wide vector is loaded. Four of those would leave too much for the end.
func isLightFold(body []ir.Stmt) bool {
	sets := slices.Collect(ir.All[*ir.Assign](body))
	if len(sets) != 1 {
		return false
	}
	step, ok := sets[0].From.(*ir.Operation)
	return ok && step.Regroup && step.Op != ir.Mul && (step.Of.Category == ir.Integer || step.Of.Category == ir.Logical)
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
	nest, ok := s.(*ir.Loop)
	if ok && slices.ContainsFunc(nest.Ranges, func(r ir.Range) bool { return isLong(r.From, r.To, r.Step) }) {
		return false
	}
	return (isNest(s) || hasInnerWork(*loop.body)) && !hasSlowMath(*loop.body, deepestCall)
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

// costOfCall looks into a procedure that only computes, since LLVM will inline it.
func costOfCall(call *ir.Call) int {
	callee := bodyOf(call)
	if callee == nil || len(loopsIn(callee.Body)) > 0 {
		return slowMathCost
	}
	calls, trips := false, variationOf(nil, callee.Body)
	ir.EachExpr(callee.Body, func(e *ir.Expr) { calls = calls || ir.Contains(*e, isCall) })
	if calls || hasDivisions(callee.Body, 1) || hasChoices(callee.Body) {
		return slowMathCost
	}
	for _, dummy := range callee.Params {
		trips.changes[dummy]++
	}
	return arithmeticIn(callee.Body, trips)
}

func costOf(e ir.Expr) int {
	switch e := e.(type) {
	case *ir.Call:
		return costOfCall(e)
	case *ir.Operation:
		switch {
		case isSlowMath(e):
			return slowMathCost
		case e.Regroup:
			return gatherCost // in a scalar loop each step waits for the last
		case e.Op == ir.Div && !dividesByPowerOfTwo(e) || e.Name == "sqrt":
			return divisionCost
		case e.Op != ir.Paren:
			return 1
		}
	default:
	}
	return 0
}
