package loops

import (
	"math"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// mostPivots bounds the tests before one loop.
const mostPivots = 4

// cutAtPivots is for a loop that reads fixed elements of what it sets, as x(i) = x(i) - a(i, k)*x(k) does. A trip that turns out
// to set one runs alone, so the stretches between are independent. LLVM tests no such pair, and would leave the loop scalar.
func cutAtPivots(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.independent || !loop.mayRunInStretches() {
			return s
		}
		pivots := loop.pivots(aliases)
		if len(pivots) == 0 || len(pivots) > mostPivots || !namesItsScalars(loop.Var, *loop.body, aliases) || loop.bestAdvice(opts) == ir.StayScalar {
			return s
		}
		log.Remark(s.Span(), "the iterations are independent, but for any that sets an element which all of them read")
		return loop.inStretches(s, func(st *stretch, body []ir.Stmt) {
			for _, p := range pivots {
				st.stopAt(p)
			}
			first, last := st.ends()
			st.each = append(st.each, loop.like(s, first, last, body, true, 0))
		})
	})
}

// A pivot has the subscripts, in one dimension, of an element that a loop sets and of one that it reads.
type pivot struct {
	moving, fixed ir.Expr
	// unless tests whether another subscript keeps them apart.
	unless ir.Expr
}

// pivots returns nil if the loop may have any other dependence.
func (c counted) pivots(aliases *alias.Scope) (all []pivot) {
	isPivot := func(set *ir.Index, other ir.Expr, isFixed func(ir.Expr) bool) bool {
		found, ok := c.pivotOf(set, other, isFixed)
		if ok && len(all) <= mostPivots && !slices.ContainsFunc(all, found.isSame) {
			all = append(all, found)
		}
		return ok
	}
	if !c.hasNoDependenceBut(aliases, isPivot) {
		return nil
	}
	return all
}

func (p pivot) isSame(other pivot) bool {
	return ir.SameExpr(p.moving, other.moving) && ir.SameExpr(p.fixed, other.fixed) && ir.SameExpr(p.unless, other.unless)
}

func (c counted) pivotOf(set *ir.Index, e ir.Expr, isFixed func(ir.Expr) bool) (p pivot, ok bool) {
	read, ok := e.(*ir.Index)
	if !ok || !ir.SameExpr(set.Base, read.Base) || set.Rank()+read.Rank() > 0 || isVolatile(set) {
		return p, false
	}
	p.unless = ir.Truth(false)
	for d := range set.Subs {
		switch a, b := set.Subs[d].Index, read.Subs[d].Index; {
		case !isFixed(b) || ir.SameExpr(a, b) || ir.Contains(a, mayTrap) || ir.Contains(b, mayTrap):
		case isFixed(a):
			p.unless = ir.Binary(ir.Or, p.unless, ir.Binary(ir.NotEqual, ir.As(ir.Int64, a), ir.As(ir.Int64, b)))
		case isOffsetFrom(a, c.Var, isFixed):
			p.moving, p.fixed = a, b
		}
	}
	return p, p.moving != nil
}

// stopAt ends a stretch before the trip that sets a pivot, or after it if it is the first.
func (st *stretch) stopAt(p pivot) {
	never := ir.I64(math.MaxInt64)
	distance := ir.Minus(ir.As(ir.Int64, p.fixed), widenedTerms(ir.WithValue(p.moving, st.Var, st.from)))
	// The program may never evaluate these subscripts.
	trip := newVariable(&st.setup, st.At, "pivot", ir.Frozen(ir.Pick(p.unless, never, ir.Times(distance, ir.I64(st.direction())))))
	st.limit(ir.Pick(ir.Binary(ir.Less, trip, st.done), never, ir.Binary(ir.Max, ir.Minus(trip, st.done), ir.I64(1))))
}

// widenedTerms works out a sum in 64 bits, since that of a trip which a branch skips need not fit its kind.
func widenedTerms(e ir.Expr) ir.Expr {
	op, ok := e.(*ir.Operation)
	switch {
	case asSum(e) != nil:
		return ir.Binary(op.Op, widenedTerms(op.Args[0]), widenedTerms(op.Args[1]))
	case ok && (op.Op == ir.Paren || op.Op == ir.Convert && op.Args[0].Type().Category == ir.Integer && op.Args[0].Type().Kind <= op.Of.Kind):
		return widenedTerms(op.Args[0])
	}
	return ir.As(ir.Int64, e)
}
