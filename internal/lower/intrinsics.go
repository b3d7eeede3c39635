package lower

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// scalarIntrinsic returns how to lower a call with a scalar result, or nil if package intrinsic expands it.
func scalarIntrinsic(e *ir.Intrinsic) func(*lowerer, *ir.Intrinsic) ir.Expr {
	if reductionOf(e.Name) != nil {
		return func(l *lowerer, e *ir.Intrinsic) ir.Expr { return l.reduction(e).at(nil) }
	}
	switch e.Name {
	case "size":
		return (*lowerer).size
	case "lbound", "ubound":
		return (*lowerer).bound
	case "associated":
		return (*lowerer).associated
	case "merge":
		return (*lowerer).merge
	case "char":
		return (*lowerer).char
	case "trim":
		return (*lowerer).trim
	case "adjustl":
		return (*lowerer).adjustLeft
	case "adjustr":
		return (*lowerer).adjustRight
	case "repeat":
		return (*lowerer).repeat
	case "transfer":
		return (*lowerer).transferred
	case "dot_product":
		return (*lowerer).dotProduct
	}
	return nil
}

// arrayIntrinsic returns how to lower a call that is not elemental and has an array result.
func arrayIntrinsic(name string) func(*lowerer, *ir.Intrinsic) *view {
	switch name {
	case "shape", "lbound", "ubound":
		return (*lowerer).boundsVector
	case "transfer":
		return func(l *lowerer, e *ir.Intrinsic) *view { return l.over(l.transferred(e)) }
	case "matmul":
		return (*lowerer).matmul
	case "transpose":
		return (*lowerer).transpose
	case "reshape":
		return (*lowerer).reshape
	case "spread":
		return (*lowerer).spreadCopies
	case "pack":
		return (*lowerer).pack
	case "unpack":
		return (*lowerer).unpack
	case "cshift", "eoshift":
		return (*lowerer).shift
	}
	return (*lowerer).reduction
}

// merge computes only the value that it takes, unless the other has side effects.
func (l *lowerer) merge(e *ir.Intrinsic) ir.Expr {
	then, otherwise := unwrapMaybes(e.Args[0]), unwrapMaybes(e.Args[1])
	if callsImpure(then) || callsImpure(otherwise) {
		then, otherwise = l.stable(then), l.stable(otherwise)
	}
	return l.choose(e.Of, unwrapMaybes(e.Args[2]), then, otherwise)
}

// shapeOf answers questions about an array's dimensions without computing its elements.
type shapeOf struct {
	array   ir.Expr // if it is a variable
	extents []ir.Expr
}

func (l *lowerer) shapeOf(array ir.Expr) shapeOf {
	if !isVariable(array) && !returnsPointer(array) {
		return shapeOf{extents: l.array(array).extents}
	}
	s := shapeOf{array: l.pin(array)}
	l.checkData(s.array)
	for d := range array.Rank() {
		s.extents = append(s.extents, ir.Extent(s.array, d))
	}
	if returnsPointer(array) {
		s.array = nil
	}
	return s
}

func (s shapeOf) rank() ir.Expr {
	if s.array != nil && ir.IsAssumedRank(s.array) {
		return ir.Ask(ir.RankOf, s.array)
	}
	return ir.I64(int64(len(s.extents)))
}

// along returns the extent and the lower bound of dimension d, counted from 0 and maybe not a constant.
func (s shapeOf) along(d ir.Expr) (extent, lower ir.Expr) {
	if s.array != nil && ir.IsAssumedRank(s.array) {
		return askAlong(ir.ExtentOf, s.array, d), askAlong(ir.LowerOf, s.array, d)
	}
	lowers := make([]ir.Expr, len(s.extents))
	for i := range lowers {
		if lowers[i] = one; s.array != nil {
			lowers[i] = ir.LowerBound(s.array, i)
		}
	}
	return nth(s.extents, d), nth(lowers, d)
}

// nth returns values[n], where n need not be a constant.
func nth(values []ir.Expr, n ir.Expr) ir.Expr {
	if len(values) == 0 {
		return zero
	}
	value := values[0]
	for i := 1; i < len(values); i++ {
		value = ir.Pick(compare(ir.Equal, n, ir.I64(int64(i))), values[i], value)
	}
	return value
}

func (s shapeOf) answer(question string, d ir.Expr) ir.Expr {
	extent, lower := s.along(d)
	switch empty := compare(ir.Equal, extent, zero); {
	case question == "lbound" && !ir.IsInt(lower, 1):
		return ir.Pick(empty, one, lower)
	case question == "lbound":
		return one
	case question == "ubound" && !ir.IsInt(lower, 1):
		return ir.Pick(empty, zero, ir.Plus(lower, ir.Minus(extent, one)))
	}
	return extent
}

// dimension evaluates a DIM argument, counted from 0.
func (l *lowerer) dimension(dim, rank ir.Expr) ir.Expr {
	if dim == nil {
		return zero
	}
	d := l.index(dim)
	l.failIf(either(compare(ir.Less, d, one), compare(ir.Greater, d, rank)), "DIM is %d, but the array has %d dimensions", d, rank)
	return l.freeze(ir.Minus(d, one))
}

func (l *lowerer) size(e *ir.Intrinsic) ir.Expr {
	s, dim := l.shapeOf(e.Args[0]), e.Args[1]
	if dim != nil && presence(dim) == nil {
		return ir.As(e.Of, s.answer("size", l.dimension(dim, s.rank())))
	}
	if dim == nil && ir.IsConstant(s.rank()) {
		return ir.As(e.Of, product(s.extents))
	}
	size := l.variable("size", one)
	given := ir.Expr(ir.Truth(false))
	if dim != nil {
		given = presence(dim)
	}
	l.when(given, func() { l.set(size, s.answer("size", l.dimension(dim, s.rank()))) }, func() {
		l.each([]ir.Expr{s.rank()}, func(at []ir.Expr) { l.set(size, ir.Times(size, s.answer("size", at[0]))) })
	})
	return ir.As(e.Of, size)
}

func (l *lowerer) bound(e *ir.Intrinsic) ir.Expr {
	s := l.shapeOf(e.Args[0])
	return ir.As(e.Of, s.answer(e.Name, l.dimension(e.Args[1], s.rank())))
}

func (l *lowerer) boundsVector(e *ir.Intrinsic) *view {
	s := l.shapeOf(e.Args[0])
	return l.saved(&view{typ: e.Of, extents: []ir.Expr{l.freeze(s.rank())}, at: func(at []ir.Expr) ir.Expr {
		return ir.As(e.Of, s.answer(e.Name, at[0]))
	}})
}

// associated asks whether a pointer and a target are the same elements, in the same order, and not none (F2018 16.9.16).
func (l *lowerer) associated(e *ir.Intrinsic) ir.Expr {
	if _, null := e.Args[0].(*ir.Null); null {
		return ir.As(e.Of, ir.Truth(false))
	}
	pointer := l.pin(e.Args[0])
	if e.Args[1] == nil {
		return ir.As(e.Of, hasData(pointer))
	}
	if _, null := e.Args[1].(*ir.Null); null {
		return ir.As(e.Of, ir.Truth(false))
	}
	target := l.pin(e.Args[1])
	same := ir.Binary(ir.Equal, ir.Ask(ir.AddressOf, pointer), ir.Ask(ir.AddressOf, target))
	if t := pointer.Type(); t.Category == ir.Character {
		same = both(same, both(compare(ir.Equal, lengthOf(pointer), lengthOf(target)), compare(ir.NotEqual, lengthOf(pointer), zero)))
	}
	if ir.IsAssumedRank(pointer) || ir.IsAssumedRank(target) {
		same = both(same, l.sameDimensions(pointer, target))
	}
	for d := range min(pointer.Rank(), target.Rank()) {
		same = both(same, sameDimension(pointer, target, ir.I64(int64(d))))
	}
	if present := presence(e.Args[1]); present != nil {
		same = either(ir.Negate(present), same)
	}
	return ir.As(e.Of, both(hasData(pointer), same))
}

func sameDimension(a, b, d ir.Expr) ir.Expr {
	extent := askAlong(ir.ExtentOf, a, d)
	sameStride := ir.Binary(ir.Equal, askAlong(ir.StrideOf, a, d), askAlong(ir.StrideOf, b, d))
	sameExtent := both(compare(ir.Equal, extent, askAlong(ir.ExtentOf, b, d)), compare(ir.Greater, extent, zero))
	return both(sameExtent, either(compare(ir.Equal, extent, one), sameStride))
}

// sameDimensions compares an assumed-rank pointer with its target.
func (l *lowerer) sameDimensions(pointer, target ir.Expr) ir.Expr {
	rank := ir.Ask(ir.RankOf, pointer)
	same := l.variable("same", compare(ir.Equal, rank, ir.Ask(ir.RankOf, target)))
	compareAlong := func(d ir.Expr) { l.set(same, both(same, sameDimension(pointer, target, d))) }
	for d := range max(pointer.Rank(), target.Rank()) {
		compareAlong(ir.I64(int64(d)))
	}
	if ir.IsAssumedRank(pointer) && ir.IsAssumedRank(target) {
		l.each([]ir.Expr{rank}, func(d []ir.Expr) { compareAlong(d[0]) })
	}
	return same
}

// bytesOf returns contiguous storage that holds a value, and its size.
func (l *lowerer) bytesOf(e ir.Expr) (bytes, count ir.Expr) {
	source := l.array(e)
	bytes = source.storage
	if bytes == nil || !ir.IsSimplyContiguous(bytes) {
		bytes = l.materialize(source)
	}
	return bytes, l.freeze(ir.Times(ir.Ask(ir.ElemBytesOf, bytes), product(source.extents)))
}

// transferred copies the bytes of a value into storage of the mold's type.
func (l *lowerer) transferred(e *ir.Intrinsic) ir.Expr {
	bytes, have := l.bytesOf(e.Args[0])
	var length, elemBytes ir.Expr = nil, ir.I64(layout.Size(e.Of))
	if e.Of.Category == ir.Character {
		length = l.index(ir.Ask(ir.LenOf, e.Args[1]))
		elemBytes = ir.Times(length, ir.I64(int64(e.Of.Kind)))
	}
	if e.Of.Class {
		l.log.Unsupported(e.At, "TRANSFER with a polymorphic MOLD")
	}
	var extents []ir.Expr
	switch {
	case e.Args[2] != nil:
		extents = []ir.Expr{l.freeze(ir.Binary(ir.Max, l.index(e.Args[2]), zero))}
	case e.Rank() > 0:
		divisor := ir.Binary(ir.Max, elemBytes, one)
		extents = []ir.Expr{l.freeze(ir.Binary(ir.Div, ir.Plus(have, ir.Minus(divisor, one)), divisor))}
	}
	result := l.resultOf(e, length, extents...)
	// Programs do assign the result to an array of another size.
	room := ir.Binary(ir.Min, product(extents), product(l.extentsOf(result)))
	count := l.freeze(ir.Binary(ir.Min, have, ir.Times(elemBytes, room)))
	raw := ir.Text(1, ir.Unknown)
	l.set(stringAt(raw, ir.Ask(ir.AddressOf, result), count), stringAt(raw, ir.Ask(ir.AddressOf, bytes), count))
	return result
}
