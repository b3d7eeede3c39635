package intrinsic

import (
	"slices"

	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

func arrayRows() []Procedure {
	const alike = anyType | like
	source := arg{"array", anyType | array}
	return []Procedure{
		{Name: "merge", class: elemental, args: []arg{{"tsource", anyType}, {"fsource", alike}, {"mask", logicals}}, result: mergedType, fold: foldMerge},
		{Name: "transpose", class: transformational, args: []arg{{"matrix", anyType | matrix}}, shape: transposedShape, fold: onConstants(foldTranspose)},
		{
			Name: "reshape", class: transformational,
			args:  []arg{{"source", anyType | array}, {"shape", integers | vector}, {"pad", alike | array | optional}, {"order", integers | vector | optional}},
			shape: reshapedShape, fold: onConstants(foldReshape),
		},
		{
			Name: "spread", class: transformational, args: []arg{{"source", anyType}, {"dim", integers | scalar}, {"ncopies", integers | scalar}},
			check: checkSpread, shape: func(k *call) ir.Shape { return spreadShape(k.args) }, fold: onConstants(foldSpread),
		},
		{
			Name: "pack", class: transformational, args: []arg{source, {"mask", logicals}, {"vector", alike | vector | optional}},
			shape: packedShape, fold: onConstants(foldPack),
		},
		{
			Name: "unpack", class: transformational, args: []arg{{"vector", anyType | vector}, {"mask", logicals | array}, {"field", alike}},
			shape: unpackedShape, fold: onConstants(foldUnpack),
		},
		{Name: "cshift", class: transformational, args: []arg{source, {"shift", integers}, dimArg}, shape: shiftedShape, fold: onConstants(foldShift)},
		{
			Name: "eoshift", class: transformational, args: []arg{source, {"shift", integers}, {"boundary", alike | optional}, dimArg},
			check: checkBoundary, shape: shiftedShape, fold: onConstants(foldShift),
		},
		{
			Name: "transfer", class: transformational, args: []arg{{"source", anyType}, {"mold", anyType}, {"size", integers | scalar | optional}},
			result: moldType, shape: transferredShape, build: buildTransfer, fold: foldTransfer,
		},
	}
}

// onConstants makes a fold that runs only when every argument is constant, and gets their values.
func onConstants(compute func(*fold.Folder, *ir.Intrinsic, []ir.Expr) ir.Expr) func(*fold.Folder, *ir.Intrinsic) ir.Expr {
	return func(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
		values := make([]ir.Expr, len(e.Args))
		for i, arg := range e.Args {
			values[i] = fold.Value(arg)
			if _, null := arg.(*ir.Null); null || arg != nil && values[i] == nil {
				return nil
			}
		}
		return compute(f, e, values)
	}
}

func elementOf(e *ir.Intrinsic) ir.Info { return ir.Info{At: e.At, Of: e.Of} }

// elementAt returns element n of an array constant, or a scalar itself.
func elementAt(c ir.Expr, n int64) ir.Expr {
	if array, ok := c.(*ir.ArrayConst); ok {
		return array.Elems[n]
	}
	return c
}

func isScalarOr(c ir.Expr, shape ir.Shape) bool {
	return c == nil || c.Rank() == 0 || slices.Equal(c.Shape(), shape)
}

// tabulate returns the value of e, with the given shape and elements. It returns nil if that is too large or an element is nil.
func tabulate(f *fold.Folder, e *ir.Intrinsic, shape ir.Shape, element func(n int64) ir.Expr) ir.Expr {
	if len(shape) == 0 {
		return element(0)
	}
	if slices.Min(shape) < 0 || !f.Affords(shape...) {
		return nil
	}
	elems := make([]ir.Expr, shape.Size())
	for n := range elems {
		if elems[n] = element(int64(n)); elems[n] == nil {
			return nil
		}
	}
	return fold.Array(e.At, e.Of, shape, elems)
}

func mergedType(k *call) ir.Type {
	k.sameLength(1)
	t := k.args[0].Type()
	t.Len = max(t.Len, k.args[1].Type().Len)
	return t
}

func foldMerge(_ *fold.Folder, e *ir.Intrinsic) ir.Expr {
	return ir.Pick(e.Args[2], e.Args[0], e.Args[1])
}

func transposedShape(k *call) ir.Shape { return ir.Shape{k.args[0].Shape()[1], k.args[0].Shape()[0]} }

func foldTranspose(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	rows, columns := args[0].Shape()[0], args[0].Shape()[1]
	return tabulate(f, e, ir.Shape{columns, rows}, func(n int64) ir.Expr { return elementAt(args[0], n/columns+n%columns*rows) })
}

// knownExtents returns the elements of a SHAPE argument that are constant.
func knownExtents(shape ir.Expr) ir.Shape {
	if extents, ok := fold.Ints(shape); ok {
		return extents
	}
	extents := unknownShape(int(shape.Shape()[0]))
	if list, ok := shape.(*ir.ArrayValue); ok && !slices.ContainsFunc(list.Items, isSequence) {
		for d, item := range list.Items {
			if n, known := ir.IntValue(item); known && n >= 0 {
				extents[d] = n
			}
		}
	}
	return extents
}

func isSequence(item ir.Expr) bool {
	_, loop := item.(*ir.ImpliedDo)
	return loop || item.Rank() > 0
}

func isPermutation(order []int64, rank int) bool {
	for d := range rank {
		if !slices.Contains(order, int64(d+1)) {
			return false
		}
	}
	return len(order) == rank
}

func reshapedShape(k *call) ir.Shape {
	if rank := k.args[1].Shape()[0]; rank < 1 || rank > layout.MaxRank {
		k.fail(1, "must have a constant size, from 1 to %d", layout.MaxRank)
		return nil
	}
	k.within(1, 0, unbounded)
	k.sameLength(2)
	k.conforms(3, k.args[1].Shape(), "'shape'")
	shape := knownExtents(k.args[1])
	if order, ok := fold.Ints(k.args[3]); ok && !isPermutation(order, len(shape)) {
		k.fail(3, "must hold each number from 1 to %d once", len(shape))
	}
	have, padded := k.args[0].Shape().Size(), k.args[2] != nil && k.args[2].Shape().Size() != 0
	if have != ir.Unknown && have < shape.Size() && !padded {
		k.fail(0, "has %d elements, but the shape needs %d", have, shape.Size())
	}
	return shape
}

func foldReshape(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	extents, known := fold.Ints(args[1])
	shape, source := ir.Shape(extents), fold.Elements(args[0])
	order, _ := fold.Ints(args[3])
	if !known || args[3] != nil && !isPermutation(order, len(shape)) {
		return nil
	}
	// Reshaping what is constant already costs nothing, however large it is.
	if order == nil && slices.Min(shape) > 0 && shape.Size() == int64(len(source)) {
		return fold.Array(e.At, e.Of, shape, source)
	}
	return tabulate(f, e, shape, func(n int64) ir.Expr {
		if order != nil {
			position := int64(0)
			for _, d := range slices.Backward(order) {
				position = position*shape[d-1] + n/shape[:d-1].Size()%shape[d-1]
			}
			n = position
		}
		if n < int64(len(source)) {
			return source[n]
		}
		if args[2] == nil || args[2].Shape().Size() == 0 {
			return nil
		}
		return elementAt(args[2], (n-int64(len(source)))%args[2].Shape().Size())
	})
}

func checkSpread(k *call) {
	if k.args[0].Rank() == layout.MaxRank {
		k.fail(0, "must have a rank below %d", layout.MaxRank)
	}
	k.within(1, 1, int64(k.args[0].Rank()+1))
}

func spreadShape(args []ir.Expr) ir.Shape {
	d, ok := dimension(args[1], args[0].Rank()+1)
	if !ok {
		return unknownShape(args[0].Rank() + 1)
	}
	copies := ir.Unknown
	if n, known := ir.IntValue(args[2]); known {
		copies = max(n, 0)
	}
	return slices.Insert(slices.Clone(args[0].Shape()), d, copies)
}

func foldSpread(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	shape := spreadShape(args)
	d, _ := dimension(args[1], len(shape))
	return tabulate(f, e, shape, func(n int64) ir.Expr {
		stride := shape[:d].Size()
		return elementAt(args[0], n%stride+n/(stride*shape[d])*stride)
	})
}

// trueCount returns how many elements of a mask are true, or Unknown.
func trueCount(mask ir.Expr) int64 {
	c, ok := fold.Value(mask).(*ir.ArrayConst)
	if !ok {
		return ir.Unknown
	}
	n := int64(0)
	for _, elem := range c.Elems {
		if fold.IsTrue(elem) {
			n++
		}
	}
	return n
}

// holdsEnough checks that vector argument i has an element for each true one of a mask.
func (k *call) holdsEnough(i int, mask ir.Expr) {
	if have, need := k.args[i].Shape()[0], trueCount(mask); have != ir.Unknown && have < need {
		k.fail(i, "has %d elements, but 'mask' has %d that are true", have, need)
	}
}

func packedShape(k *call) ir.Shape {
	k.conforms(1, k.args[0].Shape(), "'array'")
	k.sameLength(2)
	switch {
	case k.args[2] == nil && fold.IsTrue(k.args[1]):
		return ir.Shape{k.args[0].Shape().Size()}
	case k.args[2] == nil:
		return ir.Shape{trueCount(k.args[1])}
	case isDeclared(k.args[2], ir.Optional):
		return unknownShape(1)
	}
	k.holdsEnough(2, k.args[1])
	return k.args[2].Shape()
}

func foldPack(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	return reduceLanes(f, e, args[0], nil, args[1], func(s selection) ir.Expr {
		if args[2] != nil {
			rest := fold.Elements(args[2])
			s.values = append(s.values, rest[min(len(s.values), len(rest)):]...)
		}
		return fold.Array(e.At, e.Of, ir.Shape{int64(len(s.values))}, s.values)
	})
}

func unpackedShape(k *call) ir.Shape {
	k.conforms(2, k.args[1].Shape(), "'mask'")
	k.sameLength(2)
	k.holdsEnough(0, k.args[1])
	return k.args[1].Shape()
}

func foldUnpack(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	mask, next := args[1], int64(-1)
	if trueCount(mask) > args[0].Shape()[0] || !isScalarOr(args[2], mask.Shape()) {
		return nil
	}
	return tabulate(f, e, mask.Shape(), func(n int64) ir.Expr {
		if !fold.IsTrue(elementAt(mask, n)) {
			return elementAt(args[2], n)
		}
		next++
		return elementAt(args[0], next)
	})
}

func checkBoundary(k *call) {
	if t := k.args[0].Type(); k.args[2] == nil && !intrinsics.has(1<<t.Category) {
		k.report(k.at, "'eoshift' needs its argument 'boundary' for an array of %s", t)
	}
	k.sameLength(2)
}

// shiftDim returns the DIM argument of CSHIFT or EOSHIFT, which is the last.
func shiftDim(args []ir.Expr) ir.Expr {
	if dim := args[len(args)-1]; dim != nil {
		return dim
	}
	return ir.I64(1)
}

func shiftedShape(k *call) ir.Shape {
	last := len(k.args) - 1
	k.checkDimAt(last)
	for i := 1; i < last; i++ {
		k.conforms(i, without(k.args[0].Shape(), shiftDim(k.args)), "'array' without the shifted dimension")
	}
	return k.args[0].Shape()
}

// foldShift folds CSHIFT, and EOSHIFT, which has one more argument.
func foldShift(f *fold.Folder, e *ir.Intrinsic, args []ir.Expr) ir.Expr {
	shape, circular := args[0].Shape(), len(args) == 3
	d, ok := dimension(shiftDim(args), len(shape))
	lanes := without(shape, shiftDim(args))
	if !ok || !isScalarOr(args[1], lanes) || !isScalarOr(args[2], lanes) {
		return nil
	}
	stride, length := shape[:d].Size(), shape[d]
	return tabulate(f, e, shape, func(n int64) ir.Expr {
		laneNumber, i := n%stride+n/(stride*length)*stride, n/stride%length
		shift, _ := ir.IntValue(elementAt(args[1], laneNumber))
		switch {
		case circular:
			shift = (i+shift%length+length)%length - i
		case shift >= -i && shift < length-i:
		case args[2] != nil:
			return elementAt(args[2], laneNumber)
		case e.Of.Category == ir.Character:
			return fold.Resized(fold.String(e.At, e.Of.Kind, ""), args[0].Type().Len)
		default:
			return fold.FromBytes(e.At, e.Of, nil)
		}
		return elementAt(args[0], n+shift*stride)
	})
}

func moldType(k *call) ir.Type {
	t := k.args[1].Type()
	if t.Category == ir.Unlimited {
		k.unsupported("'transfer' with an unlimited polymorphic mold")
	}
	t.Class = false
	return t
}

// transferShape returns the shape of the result of TRANSFER, as far as it is known.
func transferShape(source, mold, size ir.Expr) ir.Shape {
	if n, known := ir.IntValue(size); known {
		return ir.Shape{max(n, 0)}
	}
	if size == nil && mold.Rank() == 0 {
		return nil
	}
	total, totalKnown := ir.IntValue(bytesOf(source))
	each, eachKnown := ir.IntValue(elementBytes(mold))
	if size != nil || !totalKnown || !eachKnown {
		return unknownShape(1)
	}
	return ir.Shape{(total + max(each, 1) - 1) / max(each, 1)}
}

func transferredShape(k *call) ir.Shape {
	k.within(2, 0, unbounded)
	shape := transferShape(k.args[0], k.args[1], k.args[2])
	if k.args[2] == nil && shape != nil && shape[0] > 0 && ir.IsInt(elementBytes(k.args[1]), 0) {
		k.fail(1, "cannot have elements of size zero")
	}
	return shape
}

// buildTransfer keeps a scalar that only changes between integer and real in a register.
func buildTransfer(k *call) ir.Expr {
	k.args[0] = skipLogical(k.args[0])
	from, to := k.args[0].Type(), k.args[1].Type()
	swaps := trait(1<<from.Category|1<<to.Category) == integers|reals && from.Kind == to.Kind
	if swaps && k.args[0].Rank() == 0 && k.args[1].Rank() == 0 && k.args[2] == nil {
		return k.Fold.Expr(ir.Apply(k.at, ir.Bitcast, to, k.args[0]))
	}
	return k.intrinsic()
}

// skipLogical undoes a TRANSFER to a logical of the same size, which would keep only the truth of the bits.
func skipLogical(e ir.Expr) ir.Expr {
	inner, ok := e.(*ir.Intrinsic)
	if ok && inner.Name == "transfer" && inner.Of.Category == ir.Logical && ir.SameExpr(bytesOf(inner), bytesOf(inner.Args[0])) {
		return inner.Args[0]
	}
	return e
}

func foldTransfer(f *fold.Folder, e *ir.Intrinsic) ir.Expr {
	source, t := fold.Value(e.Args[0]), e.Of
	if t.Len = e.Args[1].Type().Len; source == nil || t.Len == ir.Unknown || e.Args[1].Type().Class {
		return nil
	}
	shape := transferShape(source, e.Args[1], e.Args[2])
	if shape.Size() == ir.Unknown || !f.Affords(shape.Size(), layout.Size(t)/layout.Word+1) {
		return nil
	}
	if data, ok := fold.Bytes(source); ok {
		return fold.ArrayFromBytes(e.At, t, shape, data)
	}
	return nil
}
