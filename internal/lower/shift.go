package lower

import (
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// shift is CSHIFT or EOSHIFT.
func (l *lowerer) shift(e *ir.Intrinsic) *view {
	array, amounts, dim := l.array(e.Args[0]), l.reusable(l.array(e.Args[1])), e.Args[len(e.Args)-1]
	if present := presence(dim); present != nil {
		dim = ir.Pick(present, ir.As(ir.Int64, dim), one)
	}
	d := l.dimension(dim, ir.I64(int64(e.Rank())))
	extent := l.freeze(nth(array.extents, d))
	amountAt := func(line []ir.Expr) ir.Expr { return l.index(amounts.at(line)) }
	if e.Name == "cshift" {
		given := amounts
		amountAt = func(line []ir.Expr) ir.Expr { return l.withinOneTurn(l.index(given.at(line)), extent) }
	}
	if len(amounts.extents) == 0 {
		amount := amountAt(nil)
		amountAt = func([]ir.Expr) ir.Expr { return amount }
	}
	along, fixed := ir.IntValue(d)
	switch isCopy := array.storage != nil && ir.IsSimplyContiguous(array.storage) && e.Of.IsValue() && l.isOffered(e); {
	case isCopy && e.Name == "cshift" && fixed && (along == 0 && !hasShortColumns(array, len(amounts.extents) == 0) || along > 0 && len(amounts.extents) == 0):
		return l.rotated(e, array, int(along), amountAt)
	case fixed && along > 0 && int(along) == e.Rank()-1 && len(amounts.extents) == 0 && l.shiftsWholeArray(e, array):
		return l.shiftedInSlabs(e, array, amountAt(nil))
	case len(amounts.extents) > 0 && e.Name == "cshift" && !ir.IsInt(d, 0) && l.runsOnOneCore():
		// Neighbouring elements are on different lines, and would each divide.
		l.withFewTrips(func() { amounts = l.saved(&view{typ: ir.Int64, extents: amounts.extents, at: amountAt}) })
		amountAt = func(line []ir.Expr) ir.Expr { return l.index(amounts.at(line)) }
	}
	// An end is passed only once, where a shift to the left runs out or one to the right begins.
	var columnAmount ir.Expr
	end := &seam{func(column []ir.Expr) ir.Expr {
		columnAmount = amountAt(column)
		return l.freeze(ir.Minus(ir.Pick(compare(ir.Less, columnAmount, zero), zero, extent), columnAmount))
	}}
	var boundary *view
	if e.Name == "eoshift" {
		boundary = l.boundary(e)
	}
	v := rearranged(array, array.extents, func(at []ir.Expr) ir.Expr {
		line := without(at, d)
		position := nth(at, d)
		probe, amount := l.segmentStart(position, end), columnAmount
		if probe == nil {
			probe, amount = position, amountAt(line)
		}
		inside := ir.Binary(ir.UnsignedLess, ir.Plus(probe, amount), extent)
		if boundary == nil {
			amount = ir.Pick(inside, amount, l.freeze(ir.Minus(amount, extent)))
		}
		from := l.freeze(ir.Plus(position, amount))
		if boundary == nil {
			return array.at(with(line, d, from))
		}
		return l.oneOf(inside, array, func() ir.Expr { return array.at(with(line, d, from)) }, func() ir.Expr { return boundary.at(line) })
	})
	if ir.IsInt(d, 0) {
		v.breaks = []*seam{end}
	}
	v.absorb(amounts, false)
	v.absorb(boundary, false)
	return v
}

// hasShortColumns reports whether a loop down each column unrolls into less than the two moves of rotated.
func hasShortColumns(array *view, oneAmount bool) bool {
	const short = 16
	rows, known := ir.IntValue(array.extents[0])
	return known && (rows <= ir.MostUnrolled || oneAmount && rows <= short) && len(array.extents) > 1
}

// rotated is CSHIFT of contiguous storage along dimension d, which is two copies for each position in the later dimensions.
func (l *lowerer) rotated(e *ir.Intrinsic, array *view, d int, amountAt func(later []ir.Expr) ir.Expr) *view {
	result, from := l.resultOf(e, nil, array.extents...), l.flat(array)
	to, step := l.asVector(result, from.extents[0]), l.freeze(product(array.extents[:d]))
	size, start := l.freeze(ir.Times(step, array.extents[d])), l.variable("start", zero)
	turn := func(later []ir.Expr) {
		move := func(first, source, count ir.Expr) {
			l.eachIndependently([]ir.Expr{count}, func(at []ir.Expr) {
				i := ir.Plus(start, at[0])
				l.assignScalar(entry(to, ir.Plus(first, i)), from.at([]ir.Expr{ir.Plus(source, i)}))
			})
		}
		head := l.freeze(ir.Times(amountAt(later), step))
		tail := l.freeze(ir.Minus(size, head))
		move(zero, head, tail)
		move(tail, zero, head)
		l.set(start, ir.Plus(start, size))
	}
	if later := array.extents[d+1:]; len(later) == 0 {
		turn(nil)
	} else {
		l.emit(l.leftAsWritten(l.nest(later, turn))) // LLVM would unroll the calls of memcpy
	}
	return l.over(result)
}

// shiftsWholeArray accepts a shift from one whole array to another, with at most one value to shift in.
func (l *lowerer) shiftsWholeArray(e *ir.Intrinsic, array *view) bool {
	to := l.offeredFor(e)
	return l.Aggressive && e.Of.IsValue() && to != nil && ir.IsWholeArray(to) && array.storage != nil && ir.IsWholeArray(array.storage) &&
		(e.Name == "cshift" || e.Args[2] == nil || e.Args[2].Rank() == 0)
}

// shiftedInSlabs is a shift along the last dimension as two assignments of sections, each of which may turn out to be contiguous.
func (l *lowerer) shiftedInSlabs(e *ir.Intrinsic, array *view, amount ir.Expr) *view {
	result, last := l.takeOffer(array.extents), e.Rank()-1
	extent := array.extents[last]
	slab := func(whole, first, count ir.Expr) ir.Expr {
		subs := make([]ir.Subscript, last+1)
		first = ir.Plus(first, ir.LowerBound(whole, last))
		subs[last] = ir.Subscript{From: l.freeze(first), To: l.freeze(ir.Plus(first, ir.Minus(count, one)))}
		return l.pin(ir.Subscripted(nowhere, whole, subs))
	}
	put := func(first, count ir.Expr, value *view) {
		l.store(slab(result, first, count), joined(array.extents[:last], []ir.Expr{count}), value, nil)
	}
	within := func(n ir.Expr) ir.Expr { return l.freeze(ir.Binary(ir.Min, ir.Binary(ir.Max, n, zero), extent)) }
	left, right := within(amount), l.freeze(ir.Minus(extent, within(ir.Plus(extent, ir.Binary(ir.Min, amount, zero)))))
	lost := l.freeze(ir.Plus(left, right))
	kept := l.freeze(ir.Minus(extent, lost))
	put(right, kept, l.over(slab(array.storage, left, kept)))
	if e.Name == "cshift" {
		put(kept, lost, l.over(slab(array.storage, zero, lost)))
	} else {
		put(l.freeze(ir.Pick(compare(ir.Greater, left, zero), kept, zero)), lost, l.broadcast(l.boundary(e).at(nil)))
	}
	return l.over(result)
}

// withinOneTurn returns the least shift to the left that has the same effect on a circle. Most need no division.
func (l *lowerer) withinOneTurn(amount, extent ir.Expr) ir.Expr {
	rest := ir.Binary(ir.Rem, amount, ir.Binary(ir.Max, extent, one))
	if l.Optimize {
		rest = ir.Pick(ir.Binary(ir.And, compare(ir.Less, amount, extent), compare(ir.Greater, amount, ir.Minus(zero, extent))), amount, rest)
	}
	turn := l.freeze(rest)
	return l.freeze(ir.Pick(compare(ir.Less, turn, zero), ir.Plus(turn, extent), turn))
}

// boundary is what EOSHIFT shifts in.
func (l *lowerer) boundary(e *ir.Intrinsic) *view {
	var blank ir.Expr
	switch {
	case e.Of.Category == ir.Character:
		blank = fold.Text(l.at, "", e.Of.Kind)
	case e.Of.IsValue():
		blank = ir.Identity(ir.Add, e.Of)
	default:
		return l.array(e.Args[2])
	}
	if e.Args[2] == nil {
		return l.array(blank)
	}
	given := l.optionalArray(e.Args[2])
	return rearranged(given, given.extents, func(at []ir.Expr) ir.Expr {
		element := given.at(at)
		if maybe, ok := element.(*ir.Maybe); ok {
			t := maybe.Of
			t.Len = ir.Unknown
			return ir.Apply(l.at, ir.Choose, t, maybe.Present, maybe.Arg, blank)
		}
		return element
	})
}
