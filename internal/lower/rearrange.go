package lower

import (
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// flat returns the elements of v, in array element order, as a vector.
func (l *lowerer) flat(v *view) *view {
	if len(v.extents) == 1 {
		return v
	}
	storage := v.storage
	switch {
	case storage != nil && ir.IsSimplyContiguous(storage):
	case storage != nil && ir.IsWholeArray(storage) && v.typ.IsValue() && l.Aggressive && l.runsOnOneCore():
		storage = l.withoutGaps(storage)
	default:
		v = l.saved(v)
		storage = v.storage
	}
	size := l.freeze(product(v.extents))
	vector := l.asVector(storage, size)
	return rearranged(v, []ir.Expr{size}, func(at []ir.Expr) ir.Expr { return ir.ElementAt(vector, at) })
}

// withoutGaps returns a pointer to an array, or to a copy if that turns out not to be contiguous.
func (l *lowerer) withoutGaps(array ir.Expr) ir.Expr {
	t, rank := array.Type(), array.Rank()
	original, packed, buffer := l.cell(t, rank, ir.IsPointer), l.cell(t, rank, ir.IsPointer|ir.Contiguous), l.cell(t, rank, ir.Allocatable)
	l.point(original, array)
	l.copyIn(original, packed, buffer)
	l.later(func() { l.when(hasData(buffer), func() { l.free(buffer) }, nil) })
	return packed
}

// asVector returns a pointer of rank one to contiguous storage.
func (l *lowerer) asVector(storage, size ir.Expr) ir.Expr {
	vector := l.cell(storage.Type(), 1, ir.IsPointer|ir.Contiguous)
	l.point(vector, storage, ir.Dim{Lower: one, Upper: size})
	return vector
}

// integers evaluates the first n elements of a vector.
func (l *lowerer) integers(e ir.Expr, n int) []ir.Expr {
	values := make([]ir.Expr, n)
	if known, ok := fold.Value(e).(*ir.ArrayConst); ok {
		for i := range values {
			values[i] = ir.As(ir.Int64, known.Elems[i])
		}
		return values
	}
	v := l.optionalArray(e)
	for i := range values {
		element := v.at([]ir.Expr{ir.I64(int64(i))})
		if maybe, ok := element.(*ir.Maybe); ok {
			element = ir.Pick(maybe.Present, ir.As(ir.Int64, maybe.Arg), ir.I64(int64(i+1)))
		}
		values[i] = l.index(element)
	}
	return values
}

func (l *lowerer) reshape(e *ir.Intrinsic) *view {
	source, extents := l.flat(l.array(e.Args[0])), l.integers(e.Args[1], e.Rank())
	strides := l.reshapeStrides(extents, e.Args[3])
	if e.Args[2] != nil {
		pad, size := l.flat(l.array(e.Args[2])), l.freeze(product(extents))
		if e.Args[3] == nil && l.isOffered(e) {
			result := l.resultOf(e, nil, extents...)
			l.padInto(l.asVector(result, size), size, source, pad)
			return l.over(result)
		}
		buffer := l.storageFor(rearranged(source, []ir.Expr{size}, nil))
		l.padInto(buffer, size, source, pad)
		l.later(func() { l.destroy(buffer, noFinals) })
		source = l.over(buffer)
	} else if l.CheckBounds {
		size := product(extents)
		l.failIf(compare(ir.Less, source.extents[0], size), "RESHAPE needs %d elements, but its source has %d", size, source.extents[0])
	}
	v := rearranged(source, extents, func(at []ir.Expr) ir.Expr {
		var position ir.Expr = zero
		for d, stride := range strides {
			position = ir.Plus(position, ir.Times(at[d], stride))
		}
		return source.at([]ir.Expr{l.freeze(position)})
	})
	v.linear = e.Args[3] == nil
	return v
}

// padInto initializes a vector with the elements of source, and then those of pad over and over.
func (l *lowerer) padInto(buffer, size ir.Expr, source, pad *view) {
	filled := l.variable("filled", zero)
	put := func(part *view) {
		count := l.freeze(ir.Binary(ir.Min, part.extents[0], ir.Minus(size, filled)))
		l.each([]ir.Expr{count}, func(at []ir.Expr) { l.initialize(ir.ElementAt(buffer, []ir.Expr{ir.Plus(filled, at[0])}), part.at(at)) })
		l.set(filled, ir.Plus(filled, count))
	}
	put(source)
	l.failIf(both(compare(ir.Less, filled, size), compare(ir.Equal, pad.extents[0], zero)), "RESHAPE needs %d elements, but its source has %d", size, filled)
	l.emit(&ir.While{Where: l.here(), Cond: compare(ir.Less, filled, size), Body: l.list(func() { put(pad) })})
}

// reshapeStrides returns how far apart in the source the neighbours along each dimension of the result lie.
func (l *lowerer) reshapeStrides(extents []ir.Expr, orderArg ir.Expr) []ir.Expr {
	order := constants(make(ir.Shape, len(extents)))
	for d := range order {
		order[d] = ir.I64(int64(d + 1))
	}
	if orderArg != nil {
		order = l.integers(orderArg, len(extents))
	}
	strides := origin(len(extents))
	var stride ir.Expr = one
	for _, fastest := range order {
		for d := range strides {
			strides[d] = l.freeze(ir.Pick(compare(ir.Equal, fastest, ir.I64(int64(d+1))), stride, strides[d]))
		}
		stride = l.freeze(ir.Times(stride, nth(extents, ir.Minus(fastest, one))))
	}
	return strides
}

// oneOf computes only one of two elements like those of v.
func (l *lowerer) oneOf(cond ir.Expr, v *view, then, otherwise func() ir.Expr) ir.Expr {
	scalar := *v
	scalar.extents = nil
	chosen := l.storageFor(&scalar)
	l.when(cond, func() { l.initialize(chosen, then()) }, func() { l.initialize(chosen, otherwise()) })
	l.later(func() { l.destroy(chosen, noFinals) })
	return chosen
}

func (l *lowerer) spreadCopies(e *ir.Intrinsic) *view {
	source := l.reusable(l.array(e.Args[0]))
	d := l.dimension(e.Args[1], ir.I64(int64(e.Rank())))
	copies := ir.Binary(ir.Max, l.index(e.Args[2]), zero)
	return rearranged(source, l.freezeAll(with(source.extents, d, copies)), func(at []ir.Expr) ir.Expr {
		return source.at(without(at, d))
	})
}

func (l *lowerer) pack(e *ir.Intrinsic) *view {
	array, mask, vector := l.array(e.Args[0]), l.array(e.Args[1]), l.optionalArray(e.Args[2])
	l.checkShapes(array.extents, mask.extents)
	room := product(array.extents)
	if vector != nil {
		room = ir.Binary(ir.Max, room, vector.extents[0])
	}
	buffer, filled := l.storageFor(rearranged(array, []ir.Expr{l.freeze(room)}, nil)), l.variable("filled", zero)
	put := func(element ir.Expr) {
		l.initialize(ir.ElementAt(buffer, []ir.Expr{filled}), unwrapMaybes(element))
		l.increment(filled)
	}
	l.each(array.extents, func(at []ir.Expr) { l.when(l.holds(mask, at), func() { put(array.at(at)) }, nil) })
	if vector != nil {
		l.when(presence(e.Args[2]), func() {
			l.each([]ir.Expr{l.freeze(ir.Minus(vector.extents[0], filled))}, func([]ir.Expr) { put(vector.at([]ir.Expr{filled})) })
		}, nil)
	}
	packed := l.pin(ir.Subscripted(nowhere, buffer, []ir.Subscript{{From: one, To: filled}}))
	l.destroyLater(packed)
	return l.over(packed)
}

func (l *lowerer) unpack(e *ir.Intrinsic) *view {
	vector, mask, field := l.array(e.Args[0]), l.array(e.Args[1]), l.array(e.Args[2])
	taken := l.variable("taken", ir.I64(-1))
	if l.Aggressive && l.runsOnOneCore() && e.Of.IsValue() && field.storage != nil {
		// A loop that only places the elements can go straight from one to the next.
		result := l.materialize(rearranged(field, mask.extents, field.at))
		l.each(mask.extents, func(at []ir.Expr) {
			l.when(l.holds(mask, at), func() {
				l.increment(taken)
				l.assignScalar(ir.ElementAt(result, at), vector.at([]ir.Expr{taken}))
			}, nil)
		})
		return l.over(result)
	}
	v := rearranged(vector, mask.extents, func(at []ir.Expr) ir.Expr {
		return l.oneOf(l.holds(mask, at), vector, func() ir.Expr {
			l.increment(taken)
			return vector.at([]ir.Expr{taken})
		}, func() ir.Expr { return field.at(at) })
	})
	v.ordered = true
	return l.saved(v)
}
