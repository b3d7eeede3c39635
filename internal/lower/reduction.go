package lower

import (
	"math"
	"strings"

	"ferry/internal/fold"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// sweep is the elements that one result of a reduction is made from: a whole array, or one line along DIM.
type sweep struct {
	call        *ir.Intrinsic
	array, mask *view
	extents     []ir.Expr
	// position turns a position in the sweep into one in the array.
	position func(at []ir.Expr) []ir.Expr
	strided  bool // it may run along a later dimension
	// value and back are arguments of FINDLOC, MAXLOC and MINLOC.
	value, back ir.Expr
}

// reducer has the places of a reduction's optional arguments, and how it makes one result.
type reducer struct {
	dim, mask int
	reduce    func(*lowerer, *sweep) ir.Expr
	op        ir.Op // if the result is just the elements combined by it
	// stopsEarly says that some elements may settle the result.
	stopsEarly bool
}

func reductionOf(name string) *reducer {
	folding := func(mask int, op ir.Op) *reducer {
		return &reducer{dim: 1, mask: mask, reduce: func(l *lowerer, s *sweep) ir.Expr { return l.foldWith(op, s) }, op: op}
	}
	switch name {
	case "sum":
		return folding(2, ir.Add)
	case "product":
		return folding(2, ir.Mul)
	case "iall":
		return folding(2, ir.And)
	case "iany":
		return folding(2, ir.Or)
	case "iparity":
		return folding(2, ir.Xor)
	case "parity":
		return folding(0, ir.Xor)
	case "count":
		return folding(0, ir.Add)
	case "all", "any":
		return &reducer{dim: 1, mask: 0, reduce: (*lowerer).allOrAny, stopsEarly: true}
	case "maxval", "minval":
		return &reducer{dim: 1, mask: 2, reduce: (*lowerer).extremeValue}
	case "norm2":
		return &reducer{dim: 1, mask: 0, reduce: (*lowerer).norm2}
	case "maxloc", "minloc":
		return &reducer{dim: 1, mask: 2, reduce: (*lowerer).extremeLocation}
	case "reduce":
		return &reducer{dim: 2, mask: 3, reduce: (*lowerer).reduceWithFunction}
	case "findloc":
		return &reducer{dim: 2, mask: 3, reduce: (*lowerer).findLocation, stopsEarly: true}
	}
	return nil
}

// optionalArray is the view of an argument that may be nil, or an absent dummy.
func (l *lowerer) optionalArray(e ir.Expr) *view {
	if present := presence(e); present != nil {
		return l.optional(e, present)
	}
	return l.array(e)
}

func (l *lowerer) reduction(e *ir.Intrinsic) *view {
	r := reductionOf(e.Name)
	whole := sweep{call: e, array: l.array(e.Args[0]), position: func(at []ir.Expr) []ir.Expr { return at }}
	whole.extents = whole.array.extents
	if r.mask > 0 {
		if whole.mask = l.optionalArray(e.Args[r.mask]); whole.mask != nil && presence(e.Args[r.mask]) == nil {
			l.checkShapes(whole.extents, whole.mask.extents)
		}
		if strings.HasSuffix(e.Name, "loc") {
			whole.back = l.flagArgument(e.Args[r.mask+1])
		}
	}
	if e.Name == "findloc" {
		whole.value = l.stable(e.Args[1])
	}
	if e.Args[r.dim] == nil {
		return l.over(r.reduce(l, &whole))
	}
	d := l.dimension(e.Args[r.dim], ir.I64(int64(len(whole.extents))))
	v := rearranged(whole.array, l.freezeAll(without(whole.extents, d)), func(outer []ir.Expr) ir.Expr {
		line := whole
		line.extents, line.strided = []ir.Expr{nth(whole.extents, d)}, !ir.IsInt(d, 0)
		line.position = func(at []ir.Expr) []ir.Expr { return with(outer, d, at[0]) }
		return ir.ElementAt(r.reduce(l, &line), origin(1))
	})
	v.typ, v.costly = e.Of, true
	v.absorb(whole.mask, false)
	n, _ := ir.IntValue(d)
	across := n > 0 && r.op != 0 && !l.spread
	// The loops of these are rearranged to take several lines at once, which is lost on a tiny array.
	together := (n > 0 || strings.HasSuffix(e.Name, "loc")) && e.Name != "reduce" && v.typ.IsValue() && !v.calls
	if !across && (!together || !l.isOffered(e)) {
		return v
	}
	result := l.resultOf(e, nil, v.extents...)
	byLines := func() { l.store(result, v.extents, v, nil) }
	otherwise := byLines
	if across {
		otherwise = func() { l.foldAcross(r.op, &whole, d, result) }
	}
	simple := isSimple(whole.array) && isSimple(whole.mask)
	l.bySize(whole.extents[0], product(whole.extents), simple, byLines, func() {
		if n == 1 && simple && !r.stopsEarly && e.Name != "reduce" {
			l.byCountOfLines(result, v, whole.array.typ, otherwise)
		} else {
			otherwise()
		}
	})
	return l.over(result)
}

// flagArgument evaluates an optional logical whose default is false.
func (l *lowerer) flagArgument(e ir.Expr) ir.Expr {
	if e == nil {
		return ir.Truth(false)
	}
	return l.stable(both(presence(e), e))
}

func (l *lowerer) freezeAll(values []ir.Expr) []ir.Expr {
	for i := range values {
		values[i] = l.freeze(values[i])
	}
	return values
}

// without leaves out values[d], where d need not be a constant.
func without(values []ir.Expr, d ir.Expr) []ir.Expr {
	rest := make([]ir.Expr, len(values)-1)
	for i := range rest {
		rest[i] = ir.Pick(compare(ir.Less, ir.I64(int64(i)), d), values[i], values[i+1])
	}
	return rest
}

// with inserts value before values[d].
func with(values []ir.Expr, d, value ir.Expr) []ir.Expr {
	all := make([]ir.Expr, len(values)+1)
	for i := range all {
		here := ir.I64(int64(i))
		all[i] = value
		if i < len(values) {
			all[i] = ir.Pick(compare(ir.Less, here, d), values[i], all[i])
		}
		if i > 0 {
			all[i] = ir.Pick(compare(ir.Greater, here, d), values[i-1], all[i])
		}
	}
	return all
}

// visit returns the body of a loop that gives use each element that the mask allows.
func (l *lowerer) visit(s *sweep, use func(element ir.Expr, at []ir.Expr)) func([]ir.Expr) {
	return func(at []ir.Expr) {
		position := s.position(at)
		l.when(l.holds(s.mask, position), func() { use(s.array.at(position), at) }, nil)
	}
}

// total is one running result of a sweep.
type total struct {
	op  ir.Op
	typ ir.Type
}

// accumulate combines what terms makes of each element into totals, in any grouping.
func (l *lowerer) accumulate(s *sweep, totals []total, terms func(element ir.Expr) []ir.Expr) []ir.Expr {
	results := make([]ir.Expr, len(totals))
	for i, t := range totals {
		results[i] = l.variable(s.call.Name, ir.Identity(t.op, t.typ))
	}
	loop := func(extents, into []ir.Expr) *ir.Loop {
		return l.nest(extents, func(at []ir.Expr) {
			fold := func(terms []ir.Expr) {
				for i, term := range terms {
					step := ir.Apply(l.at, totals[i].op, totals[i].typ, into[i], term)
					step.Regroup = true
					l.assignScalar(into[i], step)
				}
			}
			if s.mask == nil || totals[0].op == ir.Mul && totals[0].typ.Category == ir.Complex {
				// A complex product is not vectorized, and 1 changes an infinite one.
				l.visit(s, func(element ir.Expr, _ []ir.Expr) { fold(terms(element)) })(at)
			} else {
				fold(l.maskedTerms(s, at, totals, terms))
			}
		})
	}
	if !l.worthSpreading(s.extents) || s.array.ordered {
		l.byWindow(s, func(extents []ir.Expr) { l.emit(loop(extents, results)) })
		return results
	}
	var items []ir.Reduction
	var privates []ir.Expr
	for i, t := range totals {
		items = append(items, ir.Reduction{Op: t.op, Shared: results[i], Private: ir.Temp("partial", t.typ)})
		privates = append(privates, ir.Ref(l.at, items[i].Private))
	}
	l.emit(&ir.Teams{Where: l.here(), Spread: true, Body: l.list(func() {
		l.reduce(ir.AcrossTeams, items, func() {
			shared := loop(l.collapsed(s.extents, s.array, s.mask), privates)
			shared.Levels = ir.AcrossTeams
			l.emit(shared)
		})
	})})
	return results
}

// maskedTerms makes an element that the mask leaves out add nothing. LLVM would not vectorize a step that is sometimes skipped.
func (l *lowerer) maskedTerms(s *sweep, at []ir.Expr, totals []total, terms func(element ir.Expr) []ir.Expr) []ir.Expr {
	if t := totals[0]; l.Aggressive && t.typ.Category == ir.Complex && s.array.storage != nil {
		// LLVM cannot mask the shuffles that take the parts out, and would gather them.
		position := s.position(at)
		element, otherwise := l.variable("element", s.array.at(position)), l.variable("nothing", ir.Identity(t.op, t.typ))
		return terms(l.variable("term", ir.Pick(l.holds(s.mask, position), element, otherwise)))
	}
	masked := make([]ir.Expr, len(totals))
	for i, t := range totals {
		masked[i] = l.variable("term", ir.Identity(t.op, t.typ))
	}
	l.visit(s, func(element ir.Expr, _ []ir.Expr) {
		for i, term := range terms(element) {
			l.assignScalar(masked[i], term)
		}
	})(at)
	return masked
}

// withoutNaNs makes a step of a MIN or MAX reduction into total pass over NaNs, which lets LLVM regroup the steps.
func (l *lowerer) withoutNaNs(e, total ir.Expr) ir.Expr {
	step, ok := e.(*ir.Operation)
	if !ok || !step.Regroup || step.Of.Category != ir.Real || step.Op != ir.Min && step.Op != ir.Max {
		return e
	}
	return ir.MapOperands(step, func(operand ir.Expr) ir.Expr {
		if inner, ok := operand.(*ir.Operation); ok && inner.Regroup || ir.SameExpr(operand, total) {
			return l.withoutNaNs(operand, total)
		}
		x, identity := l.stable(operand), ir.Identity(step.Op, step.Of)
		return ir.Pick(ir.Binary(beats(step.Op), x, identity), x, identity)
	})
}

func (l *lowerer) foldWith(op ir.Op, s *sweep) ir.Expr {
	t := s.call.Of
	if op == ir.Xor && t.Category == ir.Logical {
		// Vectors of truths would be packed and unpacked.
		bit := func(element ir.Expr) []ir.Expr { return []ir.Expr{ir.As(ir.Int32, element)} }
		return ir.As(t, compare(ir.NotEqual, l.accumulate(s, []total{{op, ir.Int32}}, bit)[0], ir.Int(ir.Int32, 0)))
	}
	return l.accumulate(s, []total{{op, t}}, func(element ir.Expr) []ir.Expr { return []ir.Expr{ir.As(t, element)} })[0]
}

// foldAcross reduces along a later dimension for all lines at once, so that memory is read in order.
func (l *lowerer) foldAcross(op ir.Op, s *sweep, d, totals ir.Expr) {
	t := s.call.Of
	l.fill(totals, ir.Identity(op, t))
	l.each(s.extents, l.visit(s, func(element ir.Expr, at []ir.Expr) {
		total := ir.ElementAt(totals, without(at, d))
		l.set(total, ir.Binary(op, total, l.scalar(ir.As(t, element))))
	}))
}

func extremeOp(name string) ir.Op {
	if name[:3] == "min" {
		return ir.Min
	}
	return ir.Max
}

// extremeValue ignores NaNs unless there is nothing else, and gives -HUGE or HUGE for no elements.
func (l *lowerer) extremeValue(s *sweep) ir.Expr {
	t, op := s.call.Of, extremeOp(s.call.Name)
	switch t.Category {
	case ir.Character:
		return l.extremeString(op, s)
	case ir.Integer:
		return l.foldWith(op, s)
	default:
	}
	// An element counts as 2 if it is a number and as 1 if it is not.
	grade := ir.Type{Category: ir.Integer, Kind: min(t.Kind, 8)}
	gradeOf := func(x ir.Expr) ir.Expr { return ir.Pick(ir.Binary(ir.Equal, x, x), ir.Int(grade, 2), ir.Int(grade, 1)) }
	graded := func(best, grades ir.Expr) ir.Expr {
		none := ir.Expr(huge(t))
		if op == ir.Max {
			none = ir.Apply(l.at, ir.Neg, t, none)
		}
		otherwise := ir.Pick(compare(ir.Equal, grades, ir.Int(grade, 1)), ir.Float(t, math.NaN()), none)
		return ir.Pick(compare(ir.Greater, grades, ir.Int(grade, 1)), best, otherwise)
	}
	if s.mask != nil || !l.maySweepTwice(s) {
		results := l.accumulate(s, []total{{op, t}, {ir.Or, grade}}, func(element ir.Expr) []ir.Expr {
			x := l.stable(element)
			return []ir.Expr{x, gradeOf(x)}
		})
		return l.freeze(graded(results[0], results[1]))
	}
	best := l.foldWith(op, s)
	l.when(ir.Binary(ir.Equal, best, ir.Identity(op, t)), func() {
		l.withFewTrips(func() {
			grades := l.accumulate(s, []total{{ir.Or, grade}}, func(element ir.Expr) []ir.Expr { return []ir.Expr{gradeOf(l.stable(element))} })
			l.set(best, graded(best, grades[0]))
		})
	}, nil)
	return best
}

// maySweepTwice reports whether it pays to leave rare cases to a second loop. The first tells them by an infinity.
func (l *lowerer) maySweepTwice(s *sweep) bool {
	return l.Aggressive && !l.FastMath && l.runsOnOneCore() && isSimple(s.array) && isSimple(s.mask) && isLong(product(s.extents))
}

func (l *lowerer) extremeString(op ir.Op, s *sweep) ir.Expr {
	length := l.freeze(s.array.length())
	best := l.temp(s.call.Of, length)
	l.each([]ir.Expr{length}, func(at []ir.Expr) {
		code := codeOf(substring(best, ir.Plus(at[0], one), nil))
		l.set(code, ir.Int(code.Type(), map[ir.Op]int64{ir.Min: -1, ir.Max: 0}[op]))
	})
	l.each(s.extents, l.visit(s, func(element ir.Expr, _ []ir.Expr) {
		x := l.stable(element)
		l.when(l.compareStrings(beats(op), x, best), func() { l.set(best, x) }, nil)
	}))
	return best
}

// norm2 sums the squares again, scaled by a power of two, only if they have left the range. For a short
// vector that is so little more that a loop around it is still vectorized.
func (l *lowerer) norm2(s *sweep) ir.Expr {
	t := s.call.Of
	squares := func(factor ir.Expr) ir.Expr {
		return l.accumulate(s, []total{{ir.Add, t}}, func(element ir.Expr) []ir.Expr {
			x := l.stable(element)
			if factor != nil {
				x = l.freeze(ir.Times(x, factor))
			}
			return []ir.Expr{ir.Times(x, x)}
		})[0]
	}
	reach := fold.ModelOf(t.Kind).MaxExponent
	sum, back := l.variable("sum", squares(nil)), l.variable("back", powerOfTwo(t, 0))
	large := l.freeze(ir.Binary(ir.Greater, sum, huge(t)))
	small := l.freeze(ir.Binary(ir.Less, sum, powerOfTwo(t, 60-reach)))
	l.when(ir.Binary(ir.Or, large, small), func() {
		up, down := l.freeze(powerOfTwo(t, reach*5/8)), l.freeze(powerOfTwo(t, -reach*5/8))
		l.set(back, ir.Pick(large, up, down))
		// A vector loop also does this for sums that are in range, which must not overflow on the way.
		factor := l.freeze(ir.Pick(small, up, ir.Pick(large, down, ir.Float(t, 0.5))))
		again := func() { l.set(sum, squares(factor)) }
		if size, constant := ir.IntValue(product(s.extents)); constant && size <= ir.MostUnrolled {
			again()
		} else {
			l.withFewTrips(again)
		}
	}, nil)
	return l.freeze(ir.Times(ir.MathCall(l.at, "sqrt", t, sum), back))
}

func powerOfTwo(t ir.Type, n int) ir.Expr {
	if t.Kind > 8 {
		return ir.Apply(nowhere, ir.Pow, t, ir.Float(t, 2), ir.I64(int64(n)))
	}
	return ir.Float(t, math.Ldexp(1, n))
}

// reduceWithFunction is REDUCE, which always keeps the order of the elements.
func (l *lowerer) reduceWithFunction(s *sweep) ir.Expr {
	scalar := *s.array
	scalar.extents = nil
	result, empty := l.storageFor(&scalar), l.variable("empty", ir.Truth(true))
	l.defaultInitialize(result)
	l.later(func() { l.destroy(result, noFinals) })
	l.each(s.extents, l.visit(s, func(element ir.Expr, _ []ir.Expr) {
		x := l.stable(element)
		l.when(empty, func() { l.assignScalar(result, x) }, func() { l.assignScalar(result, ir.CallOf(l.at, s.call.Args[1], result, x)) })
		l.set(empty, ir.Truth(false))
	}))
	l.when(empty, func() {
		fail := func() { l.emit(ir.Fail(l.at, "REDUCE has no elements and no IDENTITY")) }
		if identity := s.call.Args[4]; identity == nil {
			fail()
		} else {
			l.when(presence(identity), func() { l.assignScalar(result, identity) }, fail)
		}
	}, nil)
	return result
}

// huge returns the greatest finite real: the bits of infinity, less one.
func huge(t ir.Type) ir.Expr {
	bits := make([]byte, layout.Size(t))
	for i := range t.Kind {
		bits[i] = 0xff
	}
	bits[t.Kind-1] = 0x7f
	bits[t.Kind-2] = map[uint8]byte{4: 0x7f, 8: 0xef, 10: 0xfe, 16: 0xfe}[t.Kind]
	return fold.FromBytes(nowhere, t, bits)
}
