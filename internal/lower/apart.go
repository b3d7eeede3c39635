package lower

import (
	"math"
	"slices"

	"ferry/internal/ir"
)

// testApart tests whether the arrays that threaten a pinned designator lie elsewhere in memory, as those that
// other pointers lead to mostly do. It returns nil if there is no threat, or if a test is not worth a second loop.
func (l *lowerer) testApart(written, pinned ir.Expr, value *view) (apart ir.Expr) {
	const mostTests, fewElements = 12, 16
	size := pinned.Shape().Size()
	if !l.Aggressive || l.VectorBits == 0 || l.spread || l.pending != nil || value.calls || !pinned.Type().IsValue() ||
		size != ir.Unknown && size <= fewElements || ir.HasVectorSubscript(pinned) {
		return nil
	}
	// A single column is often too short to repay the test, and its copy stays in the cache.
	if pinned.Rank() == 1 && surrounding(pinned).Rank() > 1 {
		return nil
	}
	var others []ir.Expr
	for _, r := range value.reads {
		if !l.threatens(written, r) {
			continue
		}
		if r.pinned == nil || ir.HasVectorSubscript(r.pinned) || ir.Root(r.pinned) == nil || ir.Root(r.pinned).Is(ir.Optional) ||
			ir.SameExpr(surrounding(r.designator), surrounding(written)) {
			return nil
		}
		if other := surrounding(r.pinned); !ir.IsAmong(other, others) {
			others = append(others, other)
		}
	}
	if len(others) == 0 || len(others) > mostTests || slices.ContainsFunc(append(others, surrounding(pinned)), isUnbounded) {
		return nil
	}
	start, end := l.addressRange(surrounding(pinned))
	for _, other := range others {
		otherStart, otherEnd := l.addressRange(other)
		apart = both(apart, ir.Binary(ir.Or, compare(ir.LessEqual, end, otherStart), compare(ir.LessEqual, otherEnd, start)))
	}
	return apart
}

// surrounding returns the array that e is a section of, or else e. One test of that serves all its sections, and may leave a loop.
func surrounding(e ir.Expr) ir.Expr {
	if section, ok := e.(*ir.Index); ok && ir.IsWholeArray(section.Base) {
		return section.Base
	}
	return e
}

func isUnbounded(array ir.Expr) bool {
	v := ir.Named(array)
	return v != nil && v.Form == ir.AssumedSize
}

// addressRange returns the address of an array's lowest byte, and that after its highest.
func (l *lowerer) addressRange(array ir.Expr) (start, end ir.Expr) {
	start = l.freeze(ir.As(ir.Int64, ir.Ask(ir.AddressOf, array)))
	end = ir.Plus(start, ir.Ask(ir.ElemBytesOf, array))
	extents := l.extentsOf(array)
	for d, extent := range extents {
		reach := l.freeze(ir.Times(ir.Minus(extent, one), ir.AskDim(ir.StrideOf, array, d)))
		start, end = ir.Plus(start, ir.Binary(ir.Min, reach, zero)), ir.Plus(end, ir.Binary(ir.Max, reach, zero))
	}
	if len(extents) > 0 {
		// Old programs write a(1) for a(*), as of a Cray pointee.
		end = ir.Pick(compare(ir.Equal, extents[len(extents)-1], one), ir.I64(math.MaxInt64), end)
	}
	return l.freeze(start), l.freeze(end)
}
