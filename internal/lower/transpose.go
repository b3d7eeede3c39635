package lower

import (
	"fmt"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

func transposed(m *view) *view {
	return rearranged(m, []ir.Expr{m.extents[1], m.extents[0]}, func(at []ir.Expr) ir.Expr { return m.at([]ir.Expr{at[1], at[0]}) })
}

// transpose is a view, unless it is a plain copy from one variable to another, which goes faster in square blocks.
func (l *lowerer) transpose(e *ir.Intrinsic) *view {
	m := l.array(e.Args[0])
	v := transposed(m)
	isCopy := l.isOffered(e) && m.storage != nil && e.Of.IsValue()
	if !l.Aggressive || !isCopy || ir.BlockSide(layout.Size(e.Of)) == 0 || !mayFillBlocks(m.extents) {
		return v
	}
	result, side := l.resultOf(e, nil, v.extents...), ir.I64(ir.BlockSide(layout.Size(e.Of)))
	l.when(compare(ir.GreaterEqual, ir.Binary(ir.Min, v.extents[0], v.extents[1]), side), func() {
		l.callStmt(ir.CallOf(l.at, ir.RefProc(l.at, l.blockedTranspose(e.Of)), m.storage, result))
	}, func() {
		plain := func() { l.store(result, v.extents, v, nil) }
		l.bySize(v.extents[0], product(v.extents), true, plain, plain)
	})
	return l.over(result)
}

// mayFillBlocks reports whether a matrix may be large enough that its blocks, which overlap, beat a plain loop.
func mayFillBlocks(extents []ir.Expr) bool {
	const leastSide, leastSize = 8, 128
	isBelow := func(e ir.Expr, least int64) bool { n, constant := ir.IntValue(e); return constant && n < least }
	return !isBelow(extents[0], leastSide) && !isBelow(extents[1], leastSide) && !isBelow(product(extents), leastSize)
}

// blockedTranspose returns the procedure (from, to) for matrices that hold at least one block.
func (l *lowerer) blockedTranspose(t ir.Type) *ir.Proc {
	name := fmt.Sprint("ferry.transpose.", t, ".", l.VectorBits)
	key := helperKey{id: name}
	if p := l.helpers.procs[key]; p != nil {
		return p
	}
	p := l.matrixHelper(name, t, ir.IntentIn, ir.IntentIn|ir.IntentOut|ir.Contiguous)
	l.helpers.procs[key], p.Transposes = p, layout.Size(t)
	l.helpers.add(p, func(l *lowerer) {
		from, to := l.local(p.Params[0]), l.local(p.Params[1])
		l.when(compare(ir.Equal, ir.AskDim(ir.StrideOf, from, 0), ir.I64(layout.Size(t))), func() { l.transposeBlocks(to, from) }, func() {
			l.store(to, l.extentsOf(to), transposed(l.over(from)), nil)
		})
	})
	return p
}

// transposeBlocks lets the last block of each row and column overlap the one before, so that no elements are left over.
func (l *lowerer) transposeBlocks(to, from ir.Expr) {
	size := layout.Size(to.Type())
	side, extents := ir.I64(ir.BlockSide(size)), l.freezeAll(l.extentsOf(to))
	pair := ir.Plus(side, side) // which reads whole cache lines
	l.withFewTrips(func() {
		l.each([]ir.Expr{ceilingDiv(extents[0], side), ceilingDiv(extents[1], pair)}, func(at []ir.Expr) {
			within := func(first ir.Expr, d int) ir.Expr {
				return l.freeze(ir.Binary(ir.Min, first, ir.Minus(extents[d], side)))
			}
			i := within(ir.Times(at[0], side), 0)
			block := func(column ir.Expr) {
				j := within(column, 1)
				l.emit(ir.TransposeStmt(l.at, size, entry(to, i, j), ir.AskDim(ir.StrideOf, to, 1), entry(from, j, i), ir.AskDim(ir.StrideOf, from, 1)))
			}
			first := l.freeze(ir.Times(at[1], pair))
			second := l.freeze(ir.Plus(first, side))
			block(first)
			l.when(compare(ir.Less, second, extents[1]), func() { block(second) }, nil)
		})
	})
}
