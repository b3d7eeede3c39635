package loops

import (
	"cmp"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// firstSteps are taken singly, since most walks are short.
	firstSteps  = 32
	leapedTrips = 16
	leastLeaped = firstSteps + leapedTrips
	// farthest is beyond any subscript, and can be subtracted from one.
	farthest = 1 << 61
)

// leapOverTrips is for a loop that may leave at any trip, which LLVM keeps scalar. Vectors test a block of trips, and do
// its work if none leaves. The loop as it was written goes on from the first block in which one may.
func leapOverTrips(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	bound := boundNames(p)
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		w := asWalk(s)
		if w == nil || !w.hasLightWork() || !namesItsScalars(w.index, []ir.Stmt{s}, aliases) {
			return s
		}
		l, ok := &leap{walk: w, opts: opts}, false
		l.trips.bound = bound
		if l.tested, ok = w.testedElements(aliases); !ok || slices.ContainsFunc(l.tested, func(e ir.Expr) bool { return !l.hasRoom(e) }) {
			return s
		}
		rest, ok := withSameExits(s, p)
		if !ok {
			return s
		}
		log.Remark(w.At, "%d iterations at a time run in vectors if none of them leaves the loop", leapedTrips)
		if do, ok := s.(*ir.Do); ok {
			return l.afterDo(do, rest.(*ir.Do))
		}
		return l.afterWhile(s.(*ir.While), rest.(*ir.While))
	})
}

// hasLightWork accepts work that vectors would do, and that rounds alike in them.
func (w *walk) hasLightWork() bool {
	light := true
	for _, set := range w.work {
		light = light && w.follows(set.To) && isBrief(set.From) && isArithmetic(set.From) && !hasCalls(set.From) && !isVolatile(set.From) &&
			!ir.Contains(set.From, func(e ir.Expr) bool { return ir.Parent(e) != nil && ir.Uses(e, w.index) && !w.follows(e) })
	}
	return light
}

type leap struct {
	*walk
	tested []ir.Expr
	opts   Options
}

// hasRoom reports whether it is known how far a tested variable can be read, and that may be far enough.
func (l *leap) hasRoom(e ir.Expr) bool {
	if !ir.Uses(e, l.index) {
		return l.trips.canTestExistence(e)
	}
	array := ir.Parent(e)
	extent := array.Shape()[0]
	// Old programs declare a dummy with the greatest length that it may have, and rely on the exit.
	overstated := ir.Parent(array) == nil && ir.Root(array).Storage == ir.Dummy
	return l.trips.canTestExistence(e) && (extent == ir.Unknown || extent > leastLeaped && !overstated)
}

// afterDo and afterWhile run a loop up to a near limit, and after a leap run rest, its copy. A short walk pays only for choosing that limit.
func (l *leap) afterDo(s, rest *ir.Do) ir.Stmt {
	loop, _ := asCounted(s)
	return loop.within(s, func(from, to ir.Expr) (list []ir.Stmt) {
		s.To = newVariable(&list, l.At, "stop", l.near(from, to))
		long := &ir.If{Where: l.Where, Cond: ir.Binary(ir.NotEqual, s.To, to), Seldom: true}
		next := newVariable(&long.Then, l.At, "next", s.Var)
		rest.From, rest.To, rest.Advice = next, to, ir.FewTrips
		long.Then = append(long.Then, l.overBlocks(next, to), rest)
		return append(list, s, long)
	})
}

func (l *leap) afterWhile(s, rest *ir.While) ir.Stmt {
	var list []ir.Stmt
	index := ir.Ref(l.At, l.index)
	limit := newVariable(&list, l.At, "limit", l.limit)
	stop := newVariable(&list, l.At, "stop", l.near(index, limit))
	s.Cond = l.condition(stop)
	long := &ir.If{Where: l.Where, Cond: andThen(ir.Negate(l.isBefore(index, stop)), ir.Binary(ir.NotEqual, stop, limit)), Seldom: true}
	next := newVariable(&long.Then, l.At, "next", index)
	long.Then = append(long.Then, l.overBlocks(next, limit), ir.Set(l.At, index, next), rest)
	return &ir.Block{Where: l.Where, Body: append(list, s, long)}
}

// withSameExits copies a loop, whose jumps out of it keep their targets.
func withSameExits(s ir.Stmt, p *ir.Proc) (copied ir.Stmt, ok bool) {
	c := newCopier(&progress{caller: p}, []ir.Stmt{s}, 0)
	for jump := range ir.All[*ir.Goto]([]ir.Stmt{s}) {
		c.labels[jump.To] = cmp.Or(c.labels[jump.To], jump.To)
	}
	copied = c.stmt(s)
	return copied, !c.failed
}

// near is the limit for the first few trips.
func (l *leap) near(from, limit ir.Expr) ir.Expr {
	nearer := ir.Min
	if l.direction < 0 {
		nearer = ir.Max
	}
	return ir.As(l.index.Type, ir.Binary(nearer, ir.Plus(l.wide(from), ir.I64(firstSteps*l.direction)), ir.As(ir.Int64, limit)))
}

// wide makes room to add to an index, which may be HUGE in a limit or in a loop that has no trips.
func (l *leap) wide(e ir.Expr) ir.Expr {
	if l.index.Type.Kind < ir.Int64.Kind {
		return ir.As(ir.Int64, e)
	}
	return ir.Binary(ir.Max, ir.Binary(ir.Min, e, ir.I64(farthest)), ir.I64(-farthest))
}

func (l *leap) isBefore(a, b ir.Expr) ir.Expr {
	if l.direction < 0 {
		a, b = b, a
	}
	return ir.Binary(ir.Less, a, b)
}

// overBlocks moves next, the index of the coming trip, past trips that it has run. It never reaches the limit.
// It is a function of its own, or LLVM would prepare its vectors before the first trip.
func (l *leap) overBlocks(next, limit ir.Expr) ir.Stmt {
	var list []ir.Stmt
	done := &ir.Label{Where: l.Where, Name: "near"}
	trips := ir.Minus(l.between(l.wide(next), l.wide(limit)), ir.I64(1))
	blocks := newVariable(&list, l.At, "blocks", ir.Binary(ir.Div, l.tripsInBounds(next, trips), ir.I64(leapedTrips)))
	all := ir.Range{Var: ir.Temp("block", ir.Int64), From: ir.I64(1), To: blocks}
	list = append(list, &ir.Loop{Where: l.Where, Ranges: []ir.Range{all}, Body: l.block(next, done), Advice: ir.FewTrips}, done)
	return &ir.If{Where: l.Where, Cond: l.mayLookAhead(next), Then: []ir.Stmt{&ir.Outline{Where: l.Where, Rare: true, Body: list}}}
}

// between counts the steps from one Int64 to another.
func (l *leap) between(from, to ir.Expr) ir.Expr {
	if l.direction < 0 {
		from, to = to, from
	}
	return ir.Minus(to, from)
}

func (l *leap) times(count int64, advice ir.Advice, body func(trip ir.Expr) []ir.Stmt) *ir.Loop {
	t := l.index.Type
	trip := ir.Ref(l.At, ir.Temp("trip", t))
	return &ir.Loop{Where: l.Where, Ranges: []ir.Range{{Var: trip.Var, From: ir.Int(t, 0), To: ir.Int(t, count-1)}}, Body: body(trip), Advice: advice}
}

func (l *leap) workAt(index ir.Expr) (list []ir.Stmt) {
	for _, set := range l.work {
		list = append(list, ir.Set(set.At, ir.WithValue(set.To, l.index, index), ir.WithValue(set.From, l.index, index)))
	}
	return list
}

// mayLookAhead tests that all which the next trip may read is there, and that the elements after those lie beside them.
func (l *leap) mayLookAhead(next ir.Expr) ir.Expr {
	may := andThen(l.opts.holdsWholeArrays(l.At), l.trips.allExist(l.tested, next))
	for _, e := range l.tested {
		if ir.Uses(e, l.index) {
			may = andThen(may, isPacked(e.(*ir.Index)))
		}
	}
	return may
}

// tripsInBounds cuts a number of trips down to those whose tested elements exist.
func (l *leap) tripsInBounds(next, trips ir.Expr) ir.Expr {
	for _, e := range l.tested {
		if ir.Uses(e, l.index) {
			element := ir.WithValue(e, l.index, next).(*ir.Index)
			before := ir.Minus(ir.As(ir.Int64, element.Subs[0].Index), ir.LowerBound(element.Base, 0))
			room := ir.Plus(before, ir.I64(1))
			if l.direction > 0 {
				room = ir.Minus(ir.Extent(element.Base, 0), before)
			}
			trips = ir.Binary(ir.Min, trips, room)
		}
	}
	return trips
}

func (l *leap) block(next ir.Expr, done *ir.Label) (list []ir.Stmt) {
	first := newVariable(&list, l.At, "first", next)
	leaves := newVariable(&list, l.At, "leaves", ir.Truth(false))
	// The tests go upwards in memory either way.
	lowest := ir.Plus(first, ir.Int(first.Type(), min(l.direction, 0)*(leapedTrips-1)))
	tests := l.times(leapedTrips, 0, func(trip ir.Expr) (list []ir.Stmt) {
		values := make([]ir.Expr, len(l.tested))
		for i, e := range l.tested {
			// What the loop would never have read need have no value.
			values[i] = newVariable(&list, l.At, "tested", frozenBits(ir.WithValue(e, l.index, ir.Plus(lowest, trip))))
		}
		test := &quietTest{leap: l, values: values, indexValue: ir.Plus(lowest, trip), unordered: leaves}
		var holds ir.Expr = ir.Truth(false)
		for _, exit := range l.exits {
			holds = ir.Binary(ir.Or, holds, test.of(exit))
		}
		return append(list, ir.Set(l.At, leaves, ir.Binary(ir.Or, test.unordered, holds)))
	})
	work := l.times(leapedTrips, ir.WholeVectors, func(trip ir.Expr) []ir.Stmt {
		return l.workAt(ir.Plus(first, ir.Times(trip, ir.Int(trip.Type(), l.direction))))
	})
	leave := &ir.If{Where: l.Where, Cond: leaves, Then: []ir.Stmt{&ir.Goto{Where: l.Where, To: done}}}
	return append(list, tests, leave, work, ir.Set(l.At, next, ir.Plus(next, ir.Int(next.Type(), leapedTrips*l.direction))))
}
