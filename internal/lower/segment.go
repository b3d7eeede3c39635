package lower

import (
	"slices"

	"ferry/internal/ir"
)

// A seam is the first position in a column at which the elements start to come from somewhere else.
type seam struct {
	in func(column []ir.Expr) ir.Expr
}

// A segment is a stretch of the first dimension that has none of the breaks inside it, so
// that a test of a position against one of them may be made once, of its start.
type segment struct {
	start  ir.Expr
	breaks []*seam
}

// segmentStart returns a position that is on the same side of a break as the one given, and changes less often, or nil.
func (l *lowerer) segmentStart(position ir.Expr, limit *seam) ir.Expr {
	if ref, ok := position.(*ir.VarRef); ok && slices.Contains(l.segments[ref.Var].breaks, limit) {
		return l.segments[ref.Var].start
	}
	return nil
}

// eachInSegments is eachIndependently for a body that is simpler between the breaks of a view.
func (l *lowerer) eachInSegments(extents []ir.Expr, breaks []*seam, body func(at []ir.Expr)) {
	const mostBreaks = 16
	if !l.Optimize || len(breaks) == 0 || len(breaks) > mostBreaks || !isLong(extents[0]) || l.spread {
		l.eachIndependently(extents, body)
		return
	}
	l.each(extents[1:], func(outer []ir.Expr) {
		limits := make([]ir.Expr, len(breaks))
		for i, b := range breaks {
			limits[i] = b.in(outer)
		}
		start := l.variable("start", zero)
		l.emit(&ir.While{Where: l.here(), Cond: compare(ir.Less, start, extents[0]), Body: l.list(func() {
			end := l.variable("end", extents[0])
			for _, limit := range limits {
				l.set(end, ir.Binary(ir.Min, end, ir.Pick(compare(ir.Greater, limit, start), limit, end)))
			}
			loop := l.nest(extents[:1], func(at []ir.Expr) {
				l.segments[ir.Root(at[0])] = segment{start, breaks}
				body(joined(at, outer))
			})
			loop.Independent, loop.Ranges[0].From, loop.Ranges[0].To = true, start, ir.Minus(end, one)
			l.emit(loop)
			l.set(start, end)
		})})
	})
}
