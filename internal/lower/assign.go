package lower

import (
	"slices"

	"ferry/internal/ir"
)

// assign lowers intrinsic assignment.
func (l *lowerer) assign(to, from ir.Expr) {
	v := ir.Named(to)
	allocatable := v != nil && v.Is(ir.Allocatable)
	switch {
	case allocatable && v.Type.Class:
		l.assignToPolymorphic(to, from)
	case l.assignResult(to, from):
	case allocatable && to.Rank() == 0:
		l.assignAllocatableScalar(to, from)
	case allocatable && (from.Rank() > 0 || v.Is(ir.DeferredLen)):
		l.assignAllocatableArray(to, from)
	case to.Rank() > 0:
		if value := l.valueFor(to, from, false); value != nil {
			l.assignArray(to, value, nil)
		}
	default:
		l.assignScalar(to, from)
	}
}

// assignScalar assigns to a scalar that has storage.
func (l *lowerer) assignScalar(to, from ir.Expr) {
	switch t := to.Type(); {
	case t.IsValue():
		value := l.scalar(l.withoutNaNs(from, to))
		l.set(l.target(to), value)
	case t.Category == ir.Character:
		l.assignString(to, from)
	default:
		l.assignRecord(to, from)
	}
}

// target lowers the left side of an assignment.
func (l *lowerer) target(to ir.Expr) ir.Expr {
	lowered := l.designator(to)
	l.checkData(lowered)
	return lowered
}

// assignArray assigns to the elements of to for which mask, if there is one, is true.
func (l *lowerer) assignArray(to ir.Expr, value, mask *view) {
	pinned := l.pin(to)
	l.checkData(pinned)
	extents := l.extentsOf(pinned)
	l.checkShapes(extents, value.extents)
	if direction := l.safeDirection(to, value); direction != 0 && mask == nil && !l.spread {
		l.storeInDirection(pinned, extents, value, direction)
		return
	}
	buffered := func() { l.store(pinned, extents, l.safeFrom(to, value, mask), mask) }
	if mask == nil {
		if apart := l.testApart(to, pinned, value); apart != nil {
			l.log.Remark(l.at, "the temporary is left out if the arrays turn out to lie apart")
			l.when(apart, func() { l.store(pinned, extents, value, nil) }, buffered)
			return
		}
	}
	buffered()
}

// store assigns a value that nothing overlaps to each element of a pinned designator.
func (l *lowerer) store(to ir.Expr, extents []ir.Expr, value, mask *view) {
	extents = slices.Clone(extents)
	for d, extent := range value.extents {
		if ir.IsConstant(extent) && !ir.IsConstant(extents[d]) {
			extents[d] = extent
		}
	}
	if l.pending != nil {
		*l.pending = append(*l.pending, pendingStore{l.here(), to, extents, value})
		return
	}
	if mask == nil && hasFinals(to.Type()) && !needsFieldwise(to.Type()) && !ir.HasVectorSubscript(to) {
		// The array is finalized as a whole, after its new value is known.
		if len(value.reads) > 0 || value.calls {
			value = l.saved(value)
		}
		l.destroy(to, withFinals)
		l.each(extents, func(at []ir.Expr) { l.initialize(ir.ElementAt(to, at), value.at(at)) })
		return
	}
	extents = l.collapsed(extents, &view{linearity: linearityOf(to)}, value, mask)
	body := func(at []ir.Expr) {
		l.when(l.holds(mask, at), func() { l.assignScalar(ir.ElementAt(to, at), value.at(at)) }, nil)
	}
	if value.ordered || ir.HasVectorSubscript(to) || needsDestroying(to.Type()) || mask != nil && mask.ordered {
		l.each(extents, body)
	} else {
		l.eachInSegments(extents, value.breaks, body)
	}
}

// fill gives each element of a pinned designator one value.
func (l *lowerer) fill(to, value ir.Expr) { l.store(to, l.extentsOf(to), l.broadcast(value), nil) }

// holds returns an element of a mask, or nil if there is no mask.
func (l *lowerer) holds(mask *view, at []ir.Expr) ir.Expr {
	if mask == nil {
		return nil
	}
	element := mask.at(at)
	if maybe, ok := element.(*ir.Maybe); ok {
		return either(ir.Negate(maybe.Present), maybe.Arg)
	}
	return l.scalar(element)
}

func (l *lowerer) assignAllocatableArray(to, from ir.Expr) {
	if l.appendElements(to, from) {
		return
	}
	value := l.valueFor(to, from, true)
	if value == nil {
		return
	}
	cell := l.pin(to)
	if from.Rank() == 0 {
		l.checkData(cell)
		scalar := l.saved(value)
		value = rearranged(scalar, l.extentsOf(cell), scalar.at)
	}
	bounds := fromOne(value.extents)
	if whole := unconverted(from); ir.IsWholeArray(whole) {
		bounds = l.boundsOf(l.pin(whole))
	} else if from.Rank() == 0 {
		bounds = l.boundsOf(cell)
	}
	deferred := ir.Named(to).Is(ir.DeferredLen)
	sameShape := slices.ContainsFunc(value.reads, func(r read) bool { return r.inStep && ir.SameExpr(r.designator, to) })
	if deferred && l.changedBy(rearranged(value, nil, nil), to) {
		value = l.saved(value)
	}
	value = l.safeFrom(to, l.takeOwnSection(to, from, value), nil)
	if sameShape && !deferred {
		l.store(cell, value.extents, value, nil)
		return
	}
	var length ir.Expr
	fits := l.hasShape(cell, value.extents)
	if deferred {
		length = l.freeze(value.length())
		fits = both(fits, compare(ir.Equal, lengthOf(cell), length))
	}
	allocate := func() { l.allocate(&ir.Allocate{Object: cell, Bounds: bounds, Len: length}) }
	if t := to.Type(); hasFinals(t) && !needsFieldwise(t) {
		l.replaceFinalizable(cell, fits, allocate, value)
		return
	}
	movable := resultCell(to, from, value)
	l.when(ir.Negate(fits), func() {
		l.release(cell, withFinals)
		var moves ir.Expr = ir.Truth(false)
		if movable != nil {
			moves = l.isAllocatedAnew(movable)
		}
		l.when(moves, func() {
			l.point(cell, value.storage)
			l.nullify(movable)
		}, func() {
			allocate()
			l.defaultInitialize(cell)
		})
	}, nil)
	var copies ir.Expr
	if movable != nil {
		copies = hasData(movable)
	}
	if movable == nil && l.takeElements(cell, value) {
		return
	}
	l.when(copies, func() { l.store(cell, value.extents, value, nil) }, nil)
}

// hasShape tests whether an allocatable is allocated with these extents.
func (l *lowerer) hasShape(cell ir.Expr, extents []ir.Expr) ir.Expr {
	fits := hasData(cell)
	for d, extent := range extents {
		fits = both(fits, compare(ir.Equal, ir.Extent(cell, d), extent))
	}
	return fits
}

// resultCell returns the allocatable that holds a function's result, if to could take over its storage.
func resultCell(to, from ir.Expr, value *view) ir.Expr {
	call, ok := from.(*ir.Call)
	if !ok || from.Rank() == 0 || call.Iface().Is(ir.Elemental) || !call.Iface().ReturnsCell() || returnsPointer(from) {
		return nil
	}
	if t := from.Type(); t.Class || t.Category == ir.Character {
		return nil
	}
	return ir.Ref(to.Span(), ir.Root(value.storage))
}

// unconverted removes a conversion that the source does not spell, which has its operand's span.
func unconverted(e ir.Expr) ir.Expr {
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Convert && op.At == op.Args[0].Span() {
		return op.Args[0]
	}
	return e
}

// replaceFinalizable finalizes the old value of an allocatable, if it has one, and never the new storage.
func (l *lowerer) replaceFinalizable(cell, fits ir.Expr, allocate func(), value *view) {
	if len(value.reads) > 0 || value.calls {
		value = l.saved(value)
	}
	l.when(hasData(cell), func() { l.destroy(cell, withFinals) }, nil)
	l.when(ir.Negate(fits), func() {
		l.free(cell)
		allocate()
	}, nil)
	l.each(value.extents, func(at []ir.Expr) { l.initialize(ir.ElementAt(cell, at), value.at(at)) })
}

// boundsOf evaluates the bounds that an allocatable takes from a pinned array.
func (l *lowerer) boundsOf(array ir.Expr) []ir.Dim {
	bounds := make([]ir.Dim, array.Rank())
	for d := range bounds {
		bounds[d] = ir.Dim{Lower: l.freeze(ir.LowerBound(array, d)), Upper: l.freeze(upperBound(array, d))}
	}
	return bounds
}

func (l *lowerer) assignAllocatableScalar(to, from ir.Expr) {
	t := to.Type()
	if ir.Named(to).Is(ir.DeferredLen) {
		l.assignDeferredString(to, from)
		return
	}
	cell := l.pin(to)
	allocate := func() { l.allocate(&ir.Allocate{Object: cell}) }
	if hasFinals(t) && !needsFieldwise(t) {
		l.replaceFinalizable(cell, hasData(cell), allocate, l.broadcast(from))
		return
	}
	// The value comes before the allocation, which it could otherwise see, as in list%next = list.
	if needsDestroying(t) && !needsFieldwise(t) {
		value := l.temp(t, nil)
		l.initialize(value, from)
		l.when(hasData(cell), func() { l.destroy(cell, withFinals) }, allocate)
		l.set(cell, value)
		return
	}
	if from = l.stable(from); needsFieldwise(t) && l.aliases.MayOverlap(to, from) {
		from = l.copyOf(from)
	}
	l.when(ir.Negate(hasData(cell)), func() {
		allocate()
		l.defaultInitialize(cell)
	}, nil)
	l.assignScalar(cell, from)
}

// assignPolymorphic keeps the old storage only if it has the new value's type and shape (F2018 10.2.1.3).
func (l *lowerer) assignPolymorphic(cell, from ir.Expr) {
	fresh := l.cell(cell.Type(), cell.Rank(), ir.Allocatable)
	creation := &ir.Allocate{Object: fresh, Source: from}
	if from.Rank() < cell.Rank() {
		creation.Bounds = l.boundsOf(cell)
	}
	l.allocateStmt(creation)
	l.when(l.isAlike(cell, fresh), func() {
		l.destroy(cell, withFinals)
		l.copyBytes(cell, fresh)
		l.free(fresh)
	}, func() { l.moveAlloc(fresh, cell) })
}

// isAlike tests whether a polymorphic allocatable is allocated with the dynamic type, the length and the shape of a pinned designator.
func (l *lowerer) isAlike(cell, other ir.Expr) ir.Expr {
	l.helpers.note(cell.Type())
	l.helpers.note(other.Type())
	fits := hasData(cell)
	for _, what := range []ir.Question{ir.TypeTableOf, ir.ElemBytesOf} {
		fits = both(fits, ir.Binary(ir.Equal, ir.Ask(what, cell), ir.Ask(what, other)))
	}
	for d := range cell.Rank() {
		fits = both(fits, compare(ir.Equal, ir.Extent(cell, d), ir.Extent(other, d)))
	}
	return fits
}

// copyBytes copies the elements of one pinned designator to another as they are, sharing what they own.
func (l *lowerer) copyBytes(to, from ir.Expr) {
	l.each(l.extentsOf(to), func(at []ir.Expr) { l.set(ir.ElementAt(to, at), ir.ElementAt(from, at)) })
}

func (l *lowerer) pointAt(s *ir.PointAt) {
	target := s.Target
	if target.Type().Category == ir.Procedure && !returnsPointer(target) {
		target = l.scalar(target)
	} else {
		target = l.stored(target)
	}
	bounds := slices.Clone(s.Bounds)
	for d := range bounds {
		bounds[d] = ir.Dim{Lower: l.index(bounds[d].Lower), Upper: l.index(bounds[d].Upper)}
	}
	l.point(l.designator(s.Pointer), target, bounds...)
}
