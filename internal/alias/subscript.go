package alias

import (
	"slices"

	"ferry/internal/ir"
)

// A term is base + offset. A constant has no base. The zero term is unknown.
type term struct {
	known  bool
	base   ir.Expr
	offset int64
}

// small keeps offsets so far from the ends of int64 that sums of them cannot overflow.
func small(e ir.Expr) (int64, bool) {
	n, ok := ir.IntValue(e)
	return n, ok && int64(int32(n)) == n
}

func termOf(e ir.Expr) term {
	if e == nil || e.Rank() > 0 {
		return term{}
	}
	if n, ok := small(e); ok {
		return term{known: true, offset: n}
	}
	if op, ok := e.(*ir.Operation); ok {
		if t, ok := termOfOperation(op); ok {
			return t
		}
	}
	return term{known: true, base: e}
}

func termOfOperation(op *ir.Operation) (term, bool) {
	first := op.Args[0]
	switch op.Op {
	case ir.Paren:
		return termOf(first), true
	case ir.Convert:
		return termOf(first), first.Type().Category == ir.Integer && first.Type().Kind <= op.Type().Kind
	case ir.Add:
		if n, ok := small(first); ok {
			return termOf(op.Args[1]).plus(n), true
		}
		n, ok := small(op.Args[1])
		return termOf(first).plus(n), ok
	case ir.Sub:
		n, ok := small(op.Args[1])
		return termOf(first).plus(-n), ok
	default:
		return term{}, false
	}
}

func (t term) plus(n int64) term {
	t.offset += n
	return t
}

// A comparison is between the subscripts of two parts.
type comparison struct{ constantsOnly bool }

func compare(x, y part) comparison {
	return comparison{x.stale || y.stale || x.varies || y.varies}
}

// distance returns b - a if that is a constant.
func (c comparison) distance(a, b term) (int64, bool) {
	if !a.known || !b.known || c.constantsOnly && a.base != nil || !ir.SameExpr(a.base, b.base) {
		return 0, false
	}
	return b.offset - a.offset, true
}

func (c comparison) less(a, b term) bool {
	d, ok := c.distance(a, b)
	return ok && d > 0
}

func (c comparison) same(a, b ir.Expr) bool {
	d, ok := c.distance(termOf(a), termOf(b))
	return a == nil && b == nil || ok && d == 0
}

// A progression is the values of one subscript. The step of a scalar is 0.
type progression struct {
	first, low, high term
	step             int64
}

func progressionOf(sub ir.Subscript) progression {
	if sub.Index != nil {
		t := termOf(sub.Index)
		return progression{first: t, low: t, high: t}
	}
	from, to := termOf(sub.From), termOf(sub.To)
	step, known := small(stepOf(sub))
	switch {
	case !known:
		return progression{}
	case step < 0:
		return progression{from, to, from, -step}
	}
	return progression{from, from, to, step}
}

func stepOf(sub ir.Subscript) ir.Expr {
	if sub.Step == nil {
		return ir.I64(1)
	}
	return sub.Step
}

func (c comparison) disjoint(a, b progression) bool {
	if c.less(a.high, b.low) || c.less(b.high, a.low) {
		return true
	}
	d, ok := c.distance(a.first, b.first)
	period := gcd(a.step, b.step)
	return ok && period > 1 && d%period != 0
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func disjointSubscripts(x, y part) bool {
	c := compare(x, y)
	for d := range min(len(x.subs), len(y.subs)) {
		if c.disjoint(progressionOf(x.subs[d]), progressionOf(y.subs[d])) {
			return true
		}
	}
	return false
}

// sameSubscripts takes a and a(:) to be the same.
func sameSubscripts(x, y part) bool {
	c := compare(x, y)
	if x.isPointer() && (x.stale || y.stale) {
		return false
	}
	for d := range max(len(x.subs), len(y.subs)) {
		a, b := subscriptAt(x, d), subscriptAt(y, d)
		if !c.same(a.Index, b.Index) || !c.same(a.From, b.From) || !c.same(a.To, b.To) || !c.same(stepOf(a), stepOf(b)) {
			return false
		}
	}
	return true
}

// inPlaneOf returns the subscripts of y, with those of x wherever both have a fixed scalar. Two
// sections that differ only there are the same or have nothing in common.
func inPlaneOf(x, y part) []ir.Subscript {
	if x.varies || y.varies || len(x.subs) != len(y.subs) {
		return y.subs
	}
	subs := slices.Clone(y.subs)
	for d, sub := range x.subs {
		if sub.Index != nil && subs[d].Index != nil && subs[d].Index.Rank() == 0 {
			subs[d] = sub
		}
	}
	return subs
}

func subscriptAt(p part, d int) ir.Subscript {
	if d < len(p.subs) {
		return p.subs[d]
	}
	return ir.Subscript{}
}
