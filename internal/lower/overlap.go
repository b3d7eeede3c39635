package lower

import (
	"cmp"
	"slices"

	"ferry/internal/ir"
)

// threatens reports whether storing into the elements of to, in any order, could change what r has yet to read.
func (l *lowerer) threatens(to ir.Expr, r read) bool {
	return l.aliases.MayOverlap(to, r.designator) && (!r.inStep || !l.aliases.SameElements(to, r.designator))
}

func (l *lowerer) changedBy(v *view, to ir.Expr) bool {
	return v.calls && l.aliases.CalleeMayTouch(to) || slices.ContainsFunc(v.reads, func(r read) bool { return l.threatens(to, r) })
}

// safeFrom saves a value that stores into to could change. Fortran reads all of it first (F2018 10.2.1.3).
func (l *lowerer) safeFrom(to ir.Expr, value, mask *view) *view {
	if !l.changedBy(value, to) {
		return value
	}
	l.log.Remark(l.at, "temporary needed: the right side may overlap %s", ir.Spelling(to))
	if mask == nil || len(value.extents) == 0 {
		return l.saved(value)
	}
	buffer := l.storageFor(value)
	l.defaultInitialize(buffer)
	l.later(func() { l.destroy(buffer, noFinals) })
	l.store(buffer, value.extents, value, mask)
	return l.over(buffer)
}

// safeDirection returns 1 if storing in array element order reads each element before it changes, as
// in a(:n-1) = a(2:), and -1 if the opposite order does. It returns 0 if neither is known to, or is needed.
func (l *lowerer) safeDirection(to ir.Expr, value *view) int {
	if value.calls || !to.Type().IsValue() {
		return 0
	}
	direction := 0
	for _, r := range value.reads {
		if !l.threatens(to, r) {
			continue
		}
		ahead := lead(r.designator, to)
		if !r.inStep || ahead == 0 || ahead == -direction {
			return 0
		}
		direction = ahead
	}
	return direction
}

// lead returns 1 if each element of section a comes after that of b in their array, -1 if before, and 0 if that is not known.
func lead(a, b ir.Expr) (order int) {
	x, xIsSection := a.(*ir.Index)
	y, yIsSection := b.(*ir.Index)
	if !xIsSection || !yIsSection || !ir.IsWholeArray(x.Base) || !ir.SameExpr(x.Base, y.Base) {
		return 0
	}
	for d, sub := range x.Subs {
		other := y.Subs[d]
		if sub.Index != nil || other.Index != nil {
			if !ir.SameSubscript(sub, other) || sub.Index.Rank() > 0 {
				return 0
			}
			continue
		}
		first, _ := tripletEnds(x, d)
		otherFirst, _ := tripletEnds(y, d)
		term, offset := ir.SplitOffset(first)
		otherTerm, otherOffset := ir.SplitOffset(otherFirst)
		if sub.Step != nil || other.Step != nil || !ir.SameExpr(term, otherTerm) {
			return 0
		}
		order = cmp.Or(cmp.Compare(offset, otherOffset), order)
	}
	return order
}

// storeInDirection assigns to a pinned designator from its first element on, or from its last.
func (l *lowerer) storeInDirection(to ir.Expr, extents []ir.Expr, value *view, direction int) {
	loop := l.nest(extents, func(at []ir.Expr) { l.assignScalar(ir.ElementAt(to, at), value.at(at)) })
	for i, r := range loop.Ranges {
		if direction < 0 {
			loop.Ranges[i] = ir.Range{Var: r.Var, From: r.To, To: r.From, Step: ir.I64(-1)}
		}
	}
	l.emit(loop)
}
