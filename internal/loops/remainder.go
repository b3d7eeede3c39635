package loops

import (
	"math"

	"ferry/internal/ir"
	"ferry/internal/source"
)

// A quotient that is estimated in reals is off by less than one for divisors between these, whatever the dividend.
const (
	leastEstimatedDivisor = 1 << 15
	mostEstimatedDivisor  = 1 << 53
)

// estimateQuotients gives independent innermost loops a remainder of 64-bit integers that has vector instructions.
// LLVM's needs the high half of a product, for which it takes the lanes apart.
func estimateQuotients(body []ir.Stmt) {
	for s := range ir.All[ir.Stmt](body) {
		loop, long := asCounted(s)
		if !long || !*loop.independent || *loop.advice == ir.StayScalar || hasInnerWork(*loop.body) {
			continue
		}
		ir.Replace(*loop.body, func(s ir.Stmt) ir.Stmt {
			set, ok := s.(*ir.Assign)
			if !ok || !isArithmetic(set.From) || !ir.Contains(set.From, isWideRemainder) {
				return s
			}
			var before []ir.Stmt
			value := withEstimates(set.From, &before)
			return after(before, ir.Set(set.At, set.To, value))
		})
	}
}

func isWideRemainder(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	if !ok || op.Op != ir.Rem || !op.Of.Same(ir.Int64) {
		return false
	}
	divisor, _ := ir.IntValue(op.Args[1])
	return divisor > 0 && divisor < mostEstimatedDivisor && divisor&(divisor-1) != 0
}

// withEstimates moves the wide remainders that e is sure to compute to statements before it.
func withEstimates(e ir.Expr, before *[]ir.Stmt) ir.Expr {
	op, ok := e.(*ir.Operation)
	if !ok || op.Op == ir.Choose {
		return e
	}
	if e = ir.MapOperands(e, func(e ir.Expr) ir.Expr { return withEstimates(e, before) }); !isWideRemainder(e) {
		return e
	}
	x := e.(*ir.Operation).Args[0]
	divisor, _ := ir.IntValue(op.Args[1])
	if divisor < leastEstimatedDivisor {
		x = estimatedRest(x, divisor*leastEstimatedDivisor, op.At, before)
	}
	return estimatedRest(x, divisor, op.At, before)
}

func estimatedRest(dividend ir.Expr, divisor int64, at source.Span, before *[]ir.Stmt) ir.Expr {
	x := newVariable(before, at, "dividend", dividend)
	// The reciprocal is so much too small that no rounding makes the quotient too large.
	double := ir.Type{Category: ir.Real, Kind: 8}
	reciprocal := ir.Float(double, (1-math.Ldexp(1, -50))/float64(divisor))
	quotient := ir.As(ir.Int64, ir.Times(ir.As(double, x), reciprocal))
	rest := newVariable(before, at, "rest", ir.Minus(x, ir.Times(quotient, ir.I64(divisor))))
	excess := ir.Pick(ir.Binary(ir.GreaterEqual, rest, ir.I64(divisor)), ir.I64(divisor),
		ir.Pick(ir.Binary(ir.LessEqual, rest, ir.I64(-divisor)), ir.I64(-divisor), ir.I64(0)))
	return ir.Minus(rest, excess)
}

// multiplyByReciprocals does the same for 32-bit quotients and remainders whose divisor no trip changes, as when a loop works out
// its place in a grid. LLVM takes the reciprocal before the loop.
func multiplyByReciprocals(body []ir.Stmt) {
	for s := range ir.All[ir.Stmt](body) {
		loop, long := asCounted(s)
		if !long || !*loop.independent || *loop.advice == ir.StayScalar || hasInnerWork(*loop.body) {
			continue
		}
		if !isStraightforward(*loop.body) || !dividesIntegers(*loop.body) {
			continue
		}
		spellOutCopies(loop.Var, *loop.body)
		trips := variationOf(loop.Var, *loop.body)
		var rewrite func(ir.Expr) ir.Expr
		rewrite = func(e ir.Expr) ir.Expr {
			if ir.IsDesignator(e) {
				return e
			}
			e = ir.MapOperands(e, rewrite)
			op, ok := e.(*ir.Operation)
			if !ok || !hasVariableDivisor(op) || !isBrief(op) || !isArithmetic(op) {
				return e
			}
			x, divisor := op.Args[0], op.Args[1]
			switch {
			case !trips.isFixed(divisor) || trips.isFixed(x):
				return op
			case op.Op == ir.Div:
				return byReciprocal(x, divisor)
			}
			return ir.Minus(x, ir.Times(byReciprocal(x, divisor), divisor))
		}
		for set := range ir.All[*ir.Assign](*loop.body) {
			set.From = rewrite(set.From)
		}
	}
}

func hasVariableDivisor(op *ir.Operation) bool {
	return (op.Op == ir.Div || op.Op == ir.Rem) && op.Of.Same(ir.Int32) && !ir.IsConstant(op.Args[1])
}

func dividesIntegers(body []ir.Stmt) (found bool) {
	eachExpr(body, func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		found = found || ok && hasVariableDivisor(op)
		return !found
	})
	return found
}

// byReciprocal is exact: the reciprocal is too large by more than any rounding takes away, and by too little to reach the next integer.
func byReciprocal(x, divisor ir.Expr) ir.Expr {
	double := ir.Type{Category: ir.Real, Kind: 8}
	// A divisor of 0 that the program never uses must raise no flag.
	divisor = ir.Pick(ir.Binary(ir.Equal, divisor, ir.Int(ir.Int32, 0)), ir.Int(ir.Int32, 1), divisor)
	reciprocal := ir.Binary(ir.Div, ir.Float(double, 1+math.Ldexp(1, -40)), ir.As(double, divisor))
	return ir.As(ir.Int32, ir.Times(ir.As(double, x), reciprocal))
}
