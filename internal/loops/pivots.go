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
func cutAtPivots(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.independent || loop.direction() == 0 || !isPlain(loop.Var) || loop.Var.Type.Kind > ir.Int64.Kind ||
			len(loopsIn(*loop.body)) > 0 || !isStraightforward(*loop.body) {
			return s
		}
		pivots := loop.pivots(aliases)
		if len(pivots) == 0 || len(pivots) > mostPivots || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		log.Remark(s.Span(), "the iterations are independent, but for any that sets an element which all of them read")
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt { return loop.inStretches(s, from, to, pivots) })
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

// inStretches returns what takes the place of s, whose innermost loop is c. Trips are counted from 0.
func (c counted) inStretches(s ir.Stmt, from, to ir.Expr, pivots []pivot) []ir.Stmt {
	var list, each []ir.Stmt
	at, direction, never := ir.At(s.Span()), ir.I64(c.direction()), ir.I64(math.MaxInt64)
	least, most := from, to
	if c.direction() < 0 {
		least, most = to, from
	}
	trips, done := newVariable(&list, at.At, "trips", ir.TripCount(least, most, nil)), newVariable(&list, at.At, "done", ir.I64(0))
	count := newVariable(&each, at.At, "count", ir.Minus(trips, done))
	for _, p := range pivots {
		distance := ir.Minus(ir.As(ir.Int64, p.fixed), ir.As(ir.Int64, ir.WithValue(p.moving, c.Var, from)))
		// The program may never evaluate these subscripts, and they may overflow.
		trip := newVariable(&list, at.At, "pivot", ir.Frozen(ir.Pick(p.unless, never, ir.Times(distance, direction))))
		room := ir.Pick(ir.Binary(ir.Less, trip, done), never, ir.Binary(ir.Max, ir.Minus(trip, done), ir.I64(1)))
		each = append(each, ir.Set(at.At, count, ir.Binary(ir.Min, count, room)))
	}
	index := func(trip ir.Expr) ir.Expr {
		return newVariable(&each, at.At, "limit", ir.As(c.Var.Type, ir.Plus(ir.As(ir.Int64, from), ir.Times(trip, direction))))
	}
	start, end := index(done), index(ir.Minus(ir.Plus(done, count), ir.I64(1)))
	each = append(each, c.like(s, start, end, *c.body, true, 0), ir.Set(at.At, done, ir.Plus(done, count)))
	*c.body = nil // With no trips, it still sets its variable.
	list = append(list, &ir.While{Where: at, Cond: ir.Binary(ir.Less, done, trips), Body: each})
	return []ir.Stmt{&ir.If{Where: at, Cond: ir.Binary(ir.LessEqual, least, most), Then: list, Else: []ir.Stmt{s}}}
}
