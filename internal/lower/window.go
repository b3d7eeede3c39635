package lower

import (
	"slices"

	"ferry/internal/ir"
)

// mostInWindow is how many elements LLVM can be expected to take without loops.
const mostInWindow = 32

// noteWindows puts constants among the extents of a section like a(i-1:i+1), whose ends move together.
// If MAX and MIN keep such ends inside the array, the constants are only its usual extents.
func noteWindows(e ir.Expr, v *view) {
	section, ok := e.(*ir.Index)
	if !ok || !ir.IsWholeArray(section.Base) || ir.HasVectorSubscript(e) {
		return
	}
	usual, d := slices.Clone(v.extents), 0
	for _, sub := range section.Subs {
		if sub.Index != nil {
			continue
		}
		if extent := windowExtent(sub.From, sub.To, sub.Step); extent != nil {
			v.extents[d] = extent
		}
		for _, from := range choicesOf(sub.From, ir.Max) {
			for _, to := range choicesOf(sub.To, ir.Min) {
				if extent := windowExtent(from, to, sub.Step); extent != nil {
					usual[d] = extent
				}
			}
		}
		d++
	}
	if size, constant := ir.IntValue(product(usual)); constant && size <= mostInWindow && !ir.IsConstant(product(v.extents)) {
		v.usual = usual
	}
}

// windowExtent returns that of a triplet, if it is a constant.
func windowExtent(from, to, step ir.Expr) ir.Expr {
	if from == nil || to == nil || step != nil && !ir.IsConstant(step) {
		return nil
	}
	from, first := ir.SplitOffset(from)
	to, last := ir.SplitOffset(to)
	if extent := ir.TripCount(ir.I64(first), ir.I64(last), step); ir.SameExpr(from, to) && ir.IsConstant(extent) {
		return extent
	}
	return nil
}

// choicesOf returns the two arguments of e if it is a MAX or a MIN, as op says, and otherwise e.
func choicesOf(e ir.Expr, op ir.Op) []ir.Expr {
	if extreme, ok := e.(*ir.Operation); ok && extreme.Op == op && len(extreme.Args) == 2 {
		return extreme.Args
	}
	return []ir.Expr{e}
}

// byWindow runs loops over the extents of a sweep, with a form for when they are the usual ones.
func (l *lowerer) byWindow(s *sweep, loops func(extents []ir.Expr)) {
	usual := s.array.usual
	if !l.runsOnOneCore() || len(usual) != len(s.extents) || !isSimple(s.array) || !isSimple(s.mask) {
		loops(l.collapsed(s.extents, s.array, s.mask))
		return
	}
	var whole ir.Expr
	for d, extent := range s.extents {
		whole = both(whole, compare(ir.Equal, extent, usual[d]))
	}
	l.when(whole, func() { loops(usual) }, func() { l.withFewTrips(func() { loops(s.extents) }) })
}
