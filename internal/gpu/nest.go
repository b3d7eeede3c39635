package gpu

import (
	"math"
	"slices"

	"ferry/internal/ir"
)

// A nest is some ranges whose limits have been evaluated.
type nest struct {
	ranges []ir.Range
	trips  []ir.Expr
	total  ir.Expr
	// reciprocals has that of each number of trips, or nil where it is better to divide.
	reciprocals []ir.Expr
}

// newNest has the host work out what it can for a kernel.
func newNest(code *scope, ranges []ir.Range, kernel *step) nest {
	n := nest{total: ir.I64(1), reciprocals: make([]ir.Expr, len(ranges))}
	for d, r := range ranges {
		r.From, r.To, r.Step = code.fixed("from", r.From), code.fixed("to", r.To), code.fixed("step", r.Step)
		trips := ir.TripCount(r.From, r.To, r.Step)
		if whole := iterations(ranges[d : d+1]); len(ranges) > 1 && kernel != nil && kernel.values.onHost(whole) != nil {
			trips = kernel.told("trips", whole)
			if d > 0 && !ir.IsConstant(trips) {
				n.reciprocals[d] = code.let("reciprocal", kernel.told("reciprocal", reciprocal(whole)))
			}
		}
		trips = code.fixed("trips", trips)
		if d > 0 && n.reciprocals[d] == nil && !ir.IsConstant(trips) && kernel != nil && kernel.flat {
			n.reciprocals[d] = code.let("reciprocal", reciprocal(trips))
		}
		n.ranges, n.trips, n.total = append(n.ranges, r), append(n.trips, trips), ir.Times(n.total, trips)
	}
	n.total = code.fixed("total", n.total)
	return n
}

// reciprocal is just under 2**63/n.
func reciprocal(n ir.Expr) ir.Expr {
	return ir.Binary(ir.Div, ir.I64(math.MaxInt64), ir.Binary(ir.Max, n, ir.I64(1)))
}

// divide divides a number that is not negative by the trips of a range. A GPU has no
// instruction for that, but the product with the reciprocal gives the quotient or one less.
func (n nest) divide(code *scope, k ir.Expr, d int) (quotient, rest ir.Expr) {
	trips := n.trips[d]
	if n.reciprocals[d] == nil {
		quotient = code.let("outer", ir.Binary(ir.Div, k, trips))
		return quotient, ir.Minus(k, ir.Times(quotient, trips))
	}
	quotient = code.let("outer", ir.Runtime(nowhere, "ferry_gpu_high_product", ir.Int64, ir.Plus(k, k), n.reciprocals[d]))
	rest = code.let("rest", ir.Minus(k, ir.Times(quotient, trips)))
	code.add(when(ir.Binary(ir.LessEqual, trips, rest), set(quotient, ir.Plus(quotient, ir.I64(1))), set(rest, ir.Minus(rest, trips))))
	return quotient, rest
}

// enter declares the indices with their values in iteration k, and sets last, which may be nil, if that is the last.
func (n nest) enter(k, last ir.Expr) []ir.Stmt {
	var code scope
	if last != nil {
		code.add(when(equal(k, ir.Minus(n.total, ir.I64(1))), set(last, ir.As(last.Type(), ir.Truth(true)))))
	}
	outermost := n.enterInner(&code, k)
	return append(code, setIndex(n.ranges[0], outermost)...)
}

// enterInner declares all the indices but the outermost, whose position it returns.
func (n nest) enterInner(code *scope, k ir.Expr) ir.Expr {
	for d, r := range slices.Backward(n.ranges[1:]) {
		outer, position := n.divide(code, k, d+1)
		code.add(setIndex(r, position)...)
		k = outer
	}
	return k
}

// setIndex declares the index of a range, with its value at a position from 0.
func setIndex(r ir.Range, position ir.Expr) []ir.Stmt {
	t := r.Var.Type
	t.Kind = max(t.Kind, ir.Int64.Kind)
	if position = ir.As(t, position); r.Step != nil {
		position = ir.Times(position, ir.As(t, r.Step))
	}
	return stmts(declare(r.Var), set(ref(r.Var), ir.Narrowed(r.Var.Type, ir.Plus(ir.As(t, r.From), position))))
}
