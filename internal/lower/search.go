package lower

import (
	"slices"

	"ferry/internal/fold"
	"ferry/internal/ir"
)

// searchBlock is how many elements a search tests at once before it asks whether to stop.
const searchBlock = 16

// search runs found on the first element of a sweep that the mask allows and that passes a test, or on the last if it goes back.
func (l *lowerer) search(s *sweep, test func(element ir.Expr) ir.Expr, found func(at []ir.Expr)) {
	extents := s.extents
	ordered := func(first ir.Expr, outer []ir.Expr) []ir.Expr {
		at := append([]ir.Expr{first}, outer...)
		for d := range at {
			at[d] = l.freeze(ir.Pick(s.back, ir.Minus(ir.Minus(extents[d], one), at[d]), at[d]))
		}
		return at
	}
	passes := func(element ir.Expr) ir.Expr { return ir.As(ir.Bool, l.scalar(test(element))) }
	done := &ir.Label{Where: l.here(), Name: "found"}
	l.scoped(func() {
		l.each(extents[1:], func(outer []ir.Expr) {
			var skipped ir.Expr = zero
			if l.Aggressive && s.mask == nil && !s.strided && s.array.typ.IsValue() && !s.array.costly && !s.array.calls && !s.array.traps {
				skipped = l.skipBlocks(extents[0], s.back, func(i ir.Expr) ir.Expr { return passes(s.array.at(s.position(ordered(i, outer)))) })
			}
			rest := l.nest([]ir.Expr{extents[0]}, func(i []ir.Expr) {
				l.visit(s, func(element ir.Expr, at []ir.Expr) {
					l.when(passes(element), func() {
						found(at)
						l.emit(&ir.Goto{Where: l.here(), To: done})
					}, nil)
				})(ordered(i[0], outer))
			})
			rest.Ranges[0].From = skipped
			l.emit(rest)
		})
		l.emit(done)
	})
}

// skipBlocks returns how many positions from the start surely fail a test. A loop that may stop at any element stays scalar.
func (l *lowerer) skipBlocks(extent, back ir.Expr, passes func(i ir.Expr) ir.Expr) ir.Expr {
	if n, constant := ir.IntValue(extent); constant && n < 2*searchBlock {
		return zero
	}
	size := ir.I64(searchBlock)
	skipped, done := l.variable("skipped", zero), &ir.Label{Where: l.here(), Name: "near"}
	blocks := l.freeze(ir.Binary(ir.Div, extent, size))
	l.scoped(func() {
		l.each([]ir.Expr{blocks}, func(block []ir.Expr) {
			hit := l.variable("hit", ir.Truth(false))
			l.each([]ir.Expr{size}, func(at []ir.Expr) {
				// Within a block, memory is always read upwards.
				i := ir.Pick(back, ir.Minus(ir.I64(searchBlock-1), at[0]), at[0])
				l.set(hit, ir.Binary(ir.Or, hit, passes(ir.Plus(ir.Times(block[0], size), i))))
			})
			l.when(hit, func() { l.emit(&ir.Goto{Where: l.here(), To: done}) }, nil)
			l.set(skipped, ir.Plus(skipped, size))
		})
		l.emit(done)
	})
	return skipped
}

func (l *lowerer) allOrAny(s *sweep) ir.Expr {
	op, decisive := ir.Or, s.call.Name == "any"
	if !decisive {
		op = ir.And
	}
	if size, constant := ir.IntValue(product(s.extents)); constant && size <= searchBlock || l.spread || s.array.ordered {
		return l.foldWith(op, s)
	}
	result, flat := l.variable(s.call.Name, ir.Identity(op, s.call.Of)), *s
	flat.extents, flat.back = l.collapsed(s.extents, s.array), ir.Truth(false)
	decides := func(element ir.Expr) ir.Expr { return ir.Binary(ir.Eqv, ir.As(ir.Bool, element), ir.Truth(decisive)) }
	l.search(&flat, decides, func([]ir.Expr) { l.set(result, ir.Negate(result)) })
	return result
}

func (l *lowerer) findLocation(s *sweep) ir.Expr {
	vector, record := l.location(s)
	equal := ir.Equal
	if s.value.Type().Category == ir.Logical {
		equal = ir.Eqv
	}
	matches := func(element ir.Expr) ir.Expr { return ir.Binary(equal, element, s.value) }
	if l.sharesSearch(s) {
		l.searchTogether(s, matches, false, record)
	} else {
		l.search(s, matches, record)
	}
	return vector
}

func (l *lowerer) sharesSearch(s *sweep) bool {
	return l.worthSpreading(s.extents) && !s.array.ordered && (s.mask == nil || !s.mask.ordered) && s.array.typ.IsValue()
}

// searchTogether is search as a reduction, which teams can share. With orFirst,
// it finds the first element that the mask allows if none passes.
func (l *lowerer) searchTogether(s *sweep, test func(element ir.Expr) ir.Expr, orFirst bool, found func(at []ir.Expr)) {
	size, nowhere := l.freeze(product(s.extents)), ir.Identity(ir.Min, ir.Int64)
	inSearchOrder := func(n ir.Expr) ir.Expr { return ir.Pick(s.back, ir.Minus(ir.Minus(size, one), n), n) }
	ranks := rearranged(s.array, s.extents, func(at []ir.Expr) ir.Expr {
		var n ir.Expr = zero
		for d := range slices.Backward(at) {
			n = ir.Plus(ir.Times(n, s.extents[d]), at[d])
		}
		rank, otherwise := l.variable("rank", nowhere), nowhere
		if orFirst {
			otherwise = ir.Plus(size, n)
		}
		l.visit(s, func(element ir.Expr, _ []ir.Expr) {
			l.set(rank, ir.Pick(ir.As(ir.Bool, l.scalar(test(element))), inSearchOrder(n), otherwise))
		})(at)
		return rank
	})
	ranks.typ = ir.Int64
	all := &sweep{call: s.call, array: ranks, extents: s.extents, position: func(at []ir.Expr) []ir.Expr { return at }}
	least := l.accumulate(all, []total{{ir.Min, ir.Int64}}, func(rank ir.Expr) []ir.Expr { return []ir.Expr{rank} })[0]
	l.when(compare(ir.Less, least, nowhere), func() {
		n := l.freeze(ir.Pick(compare(ir.Less, least, size), inSearchOrder(least), ir.Minus(least, size)))
		at := make([]ir.Expr, len(s.extents))
		for d, extent := range s.extents {
			at[d], n = l.freeze(ir.Binary(ir.Rem, n, extent)), l.freeze(ir.Binary(ir.Div, n, extent))
		}
		found(at)
	}, nil)
}

// extremeTogether finds the best value, and then where it is. It keeps computed
// elements, since two loops that compute one need not round it alike.
func (l *lowerer) extremeTogether(s sweep, found func(at []ir.Expr)) {
	op, t := extremeOp(s.call.Name), s.array.typ
	if mask := s.call.Args[reductionOf(s.call.Name).mask]; s.mask != nil && s.mask.storage == nil && mask.Rank() > 0 && presence(mask) == nil {
		s.mask = l.saved(s.mask)
	}
	if s.array.storage == nil {
		s.array = l.saved(l.onlyWhere(s.mask, s.array, ir.Identity(op, t)))
	}
	best := l.bestValue(&s)
	l.searchTogether(&s, func(element ir.Expr) ir.Expr { return ir.Binary(ir.Equal, element, best) }, true, found)
}

// onlyWhere does not compute the elements that a mask, which may be nil, leaves out. It may guard a division or a subscript.
func (l *lowerer) onlyWhere(mask, array *view, otherwise ir.Expr) *view {
	if mask == nil {
		return array
	}
	return rearranged(array, array.extents, func(at []ir.Expr) ir.Expr {
		element := l.variable("element", otherwise)
		l.when(l.holds(mask, at), func() { l.assignScalar(element, array.at(at)) }, nil)
		return element
	})
}

// location returns a vector of zeros, and a function that stores a position in it.
func (l *lowerer) location(s *sweep) (vector ir.Expr, record func(at []ir.Expr)) {
	vector = l.temp(s.call.Of, nil, ir.I64(int64(len(s.extents))))
	record = func(at []ir.Expr) {
		for d, position := range at {
			l.set(ir.ElementAt(vector, []ir.Expr{ir.I64(int64(d))}), ir.As(s.call.Of, ir.Plus(position, one)))
		}
	}
	record(slices.Repeat([]ir.Expr{ir.I64(-1)}, len(s.extents)))
	return vector, record
}

// extremeLocation is MAXLOC or MINLOC.
func (l *lowerer) extremeLocation(s *sweep) ir.Expr {
	vector, record := l.location(s)
	if l.sharesSearch(s) {
		l.extremeTogether(*s, record)
		return vector
	}
	if !s.array.typ.IsValue() || !l.maySweepTwice(s) {
		l.anyExtreme(s, record)
		return vector
	}
	locate := l.ordinaryExtreme
	switch whole := len(s.extents) == len(s.array.extents); {
	case whole && s.mask == nil && s.array.storage != nil:
		locate = l.extremeByValue
	case whole && ir.IsConstant(s.back):
		locate = l.extremeByRecords
	}
	l.when(locate(s, record), func() { l.withFewTrips(func() { l.anyExtreme(s, record) }) }, nil)
	return vector
}

// extremeByValue finds the best of many stored elements and then its place, both in vectors. It says whether it failed.
func (l *lowerer) extremeByValue(s *sweep, record func(at []ir.Expr)) (missed ir.Expr) {
	missed = l.variable("missed", ir.Truth(true))
	l.when(compare(ir.GreaterEqual, product(s.extents), ir.I64(2*searchBlock)), func() {
		best := l.bestValue(s)
		l.search(s, func(element ir.Expr) ir.Expr { return ir.Binary(ir.Equal, element, best) }, func(at []ir.Expr) {
			record(at)
			l.set(missed, ir.Truth(false))
		})
	}, func() { l.withFewTrips(func() { l.set(missed, l.ordinaryExtreme(s, record)) }) })
	return missed
}

func (l *lowerer) bestValue(s *sweep) ir.Expr {
	return l.accumulate(s, []total{{extremeOp(s.call.Name), s.array.typ}}, func(element ir.Expr) []ir.Expr { return []ir.Expr{element} })[0]
}

// ordinaryExtreme needs only one comparison an element. It says whether there were elements, but none that beat the worst value.
func (l *lowerer) ordinaryExtreme(s *sweep, record func(at []ir.Expr)) (missed ir.Expr) {
	op := extremeOp(s.call.Name)
	best, seen := l.variable("best", ir.Identity(op, s.array.typ)), l.variable("seen", ir.Truth(s.mask == nil))
	l.each(s.extents, l.visit(s, func(element ir.Expr, at []ir.Expr) {
		x := l.stable(element)
		better := l.freeze(ir.Binary(beats(op), x, best))
		l.when(l.scalar(either(better, both(s.back, ir.Binary(ir.Equal, x, best)))), func() { record(at) }, nil)
		l.set(best, ir.Pick(better, x, best))
		if s.mask != nil {
			l.set(seen, ir.Truth(true))
		}
	}))
	return both(seen, ir.Binary(ir.Equal, best, ir.Identity(op, s.array.typ)))
}

// extremeByRecords is ordinaryExtreme with a branch that is seldom taken, so that vectors can skip most of a long array.
func (l *lowerer) extremeByRecords(s *sweep, record func(at []ir.Expr)) (missed ir.Expr) {
	op := extremeOp(s.call.Name)
	worst, wins := ir.Identity(op, s.array.typ), beats(op)
	if fold.IsTrue(s.back) {
		wins = map[ir.Op]ir.Op{ir.Min: ir.LessEqual, ir.Max: ir.GreaterEqual}[op]
	}
	best, place := l.variable("best", worst), make([]ir.Expr, len(s.extents))
	for d := range place {
		place[d] = l.variable("place", ir.I64(-1))
	}
	l.each(s.extents, l.visit(s, func(element ir.Expr, at []ir.Expr) {
		x := l.stable(element)
		l.emit(&ir.If{Where: l.here(), Cond: ir.Binary(wins, x, best), Seldom: true, Then: l.list(func() {
			l.set(best, x)
			for d := range place {
				l.set(place[d], at[d])
			}
		})})
	}))
	record(place)
	return ir.Binary(ir.Equal, best, worst)
}

// anyExtreme takes the first element, and then any that beats the best so far or is a number where that is not.
func (l *lowerer) anyExtreme(s *sweep, record func(at []ir.Expr)) {
	t, better := s.array.typ, beats(extremeOp(s.call.Name))
	var length ir.Expr
	if t.Category == ir.Character {
		length = l.freeze(s.array.length())
	}
	best, empty := l.temp(t, length), l.variable("empty", ir.Truth(true))
	l.each(s.extents, l.visit(s, func(element ir.Expr, at []ir.Expr) {
		x := l.stable(element)
		wins := either(ir.Binary(better, x, best), both(s.back, ir.Binary(ir.Equal, x, best)))
		if t.Category == ir.Real {
			wins = either(wins, both(ir.Binary(ir.NotEqual, best, best), ir.Binary(ir.Equal, x, x)))
		}
		l.when(l.scalar(either(empty, wins)), func() {
			l.set(best, x)
			l.set(empty, ir.Truth(false))
			record(at)
		}, nil)
	}))
}
