package lower

import (
	"slices"

	"ferry/internal/ir"
)

// fewLines is how many lines of a reduction can keep their results in registers.
const fewLines = 4

// byCountOfLines stores a reduction along the second dimension, such as that of x(3, n), in one scalar loop if it turns out to
// have few lines. The loops for many keep the results in memory, where each step waits for the last to come back.
func (l *lowerer) byCountOfLines(to ir.Expr, v *view, element ir.Type, many func()) {
	lines := v.extents[0]
	if !l.Aggressive || !l.runsOnOneCore() || ir.IsConstant(lines) || !element.IsValue() || element.Kind > 8 {
		many()
		return
	}
	last := l.freeze(ir.Minus(lines, one))
	l.when(ir.Binary(ir.UnsignedLess, last, ir.I64(fewLines)), func() {
		l.withFewTrips(func() {
			l.each(v.extents[1:], func(outer []ir.Expr) {
				lists := make([][]ir.Stmt, fewLines)
				for k := range lists {
					lists[k] = l.list(func() {
						// The last line fills the places that are left.
						at := joined([]ir.Expr{l.freeze(ir.Binary(ir.Min, ir.I64(int64(k)), last))}, outer)
						l.assignScalar(ir.ElementAt(to, at), v.at(at))
					})
				}
				l.emit(sharingFirstLoop(lists)...)
			})
		})
	}, many)
}

// sharingFirstLoop joins independent lists of statements, whose first loops have one and the same range.
func sharingFirstLoop(lists [][]ir.Stmt) []ir.Stmt {
	var before, after []ir.Stmt
	var shared *ir.Loop
	for _, list := range lists {
		i := slices.IndexFunc(list, func(s ir.Stmt) bool { _, ok := s.(*ir.Loop); return ok })
		if i < 0 {
			return slices.Concat(lists...) // a constant mask has left nothing to repeat
		}
		loop := list[i].(*ir.Loop)
		before, after = append(before, list[:i]...), append(after, list[i+1:]...)
		if shared == nil {
			shared = loop
			continue
		}
		index := ir.Ref(shared.At, shared.Ranges[0].Var)
		ir.EachExpr(loop.Body, func(e *ir.Expr) { *e = ir.WithValue(*e, loop.Ranges[0].Var, index) })
		shared.Body = append(shared.Body, loop.Body...)
	}
	return slices.Concat(before, []ir.Stmt{shared}, after)
}
