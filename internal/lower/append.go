package lower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
)

// A list that grows by a = [a, x] or s = s//x keeps its storage where the heap has room, so that building it takes linear time.

// mayResize reports whether nothing but the data tells the storage of an allocatable from fresh storage.
func (l *lowerer) mayResize(to ir.Expr) bool {
	t := to.Type()
	return l.ReusesStorage && !l.spread && !t.Class && !hasFinals(t) && !needsFieldwise(t) && !ir.Named(to).Is(ir.OnDevice|ir.MirrorsAllocation)
}

// resized returns the address of a cell's data once it has room for a number of bytes.
func (l *lowerer) resized(cell, bytes ir.Expr) ir.Expr {
	address := l.freeze(ir.Runtime(l.at, "realloc", ir.Pointer, ir.Ask(ir.AddressOf, cell), ir.Binary(ir.Max, bytes, one)))
	l.failIf(ir.Binary(ir.Equal, address, ir.NullAddress()), "out of memory: cannot allocate %d bytes", bytes)
	return address
}

// appendElements lowers to = [to, ...], and reports false if from is anything else.
func (l *lowerer) appendElements(to, from ir.Expr) bool {
	list, ok := from.(*ir.ArrayValue)
	if !ok || len(list.Items) < 2 || !ir.SameExpr(list.Items[0], to) || !l.mayResize(to) || to.Type().Category == ir.Character {
		return false
	}
	rest := *list
	rest.Items, rest.Extents = list.Items[1:], ir.Shape{ir.Unknown}
	added, cell := l.array(&rest), l.pin(to)
	if added.storage == nil {
		added = l.saved(added)
	}
	l.checkData(cell)
	had := l.freeze(ir.Pick(hasData(cell), ir.Extent(cell, 0), zero))
	l.when(either(ir.Negate(hasData(cell)), compare(ir.Greater, added.extents[0], zero)), func() {
		size := l.freeze(ir.Plus(had, added.extents[0]))
		l.point(cell, ir.Load(to.Type(), l.resized(cell, ir.Times(size, ir.I64(layout.Size(to.Type()))))), ir.Dim{Lower: one, Upper: size})
		l.each(added.extents, func(at []ir.Expr) { l.initialize(ir.ElementAt(cell, []ir.Expr{ir.Plus(had, at[0])}), added.at(at)) })
	}, nil)
	return true
}

// appendPieces gives a pinned string the value of some pieces, and reports false unless the first is the string itself.
func (l *lowerer) appendPieces(cell ir.Expr, pieces []ir.Expr) bool {
	overlaps := func(piece ir.Expr) bool { return l.aliases.MayOverlap(cell, piece) }
	if len(pieces) < 2 || !ir.SameExpr(pieces[0], cell) || !l.mayResize(cell) || slices.ContainsFunc(pieces[1:], overlaps) {
		return false
	}
	had := l.freeze(ir.Pick(hasData(cell), lengthOf(cell), zero))
	length := l.freeze(ir.Plus(had, l.totalLength(pieces[1:])))
	l.point(cell, stringAt(cell.Type(), l.resized(cell, ir.Times(length, ir.I64(int64(cell.Type().Kind)))), length))
	l.fillString(substring(cell, ir.Plus(had, one), nil), pieces[1:], true)
	return true
}
