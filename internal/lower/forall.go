package lower

import (
	"slices"

	"ferry/internal/ir"
)

// iteration emits body for each active combination of the indices of the FORALL constructs around
// it. Inside a WHERE, it also gives body that iteration's mask.
type iteration func(body func(mask *view))

// forall finishes each statement for all indices before the next starts.
func (l *lowerer) forall(s *ir.Forall, outer iteration) {
	ranges := slices.Clone(s.Ranges)
	slices.Reverse(ranges)
	for i, r := range ranges {
		l.aliases.Vary(r.Var)
		if outer == nil {
			ranges[i] = l.frozenRange(r)
		}
	}
	shared := outer == nil && l.maySpread(s, ranges)
	if outer == nil {
		outer = func(body func(*view)) { l.scoped(func() { body(nil) }) }
	}
	active := func(body func(*view)) {
		outer(func(*view) {
			loop := &ir.Loop{Where: l.here()}
			for _, r := range ranges {
				loop.Ranges = append(loop.Ranges, l.frozenRange(r))
			}
			l.withSpread(false, func() { loop.Body = l.list(func() { body(nil) }) })
			if shared {
				l.emitSpread(loop)
			} else {
				l.emit(loop)
			}
		})
	}
	if s.Mask != nil {
		active = l.maskedIteration(s, active)
	}
	l.forallStmts(s.Body, active)
}

// maySpread reports whether teams should share the iterations, which they can if no statement needs a temporary.
func (l *lowerer) maySpread(s *ir.Forall, ranges []ir.Range) bool {
	var trips []ir.Expr
	for _, r := range ranges {
		trips = append(trips, ir.TripCount(r.From, r.To, r.Step))
	}
	return l.worthSpreading(trips) && (s.Mask == nil || l.keepsMask(s)) && !slices.ContainsFunc(s.Body, func(s ir.Stmt) bool {
		set, ok := s.(*ir.Assign)
		return !ok || !set.To.Type().IsValue() || !l.isIndependent(s)
	})
}

func (l *lowerer) keepsMask(s *ir.Forall) bool {
	return !slices.ContainsFunc(assignedBy(s.Body), func(to ir.Expr) bool { return l.dependsOn(s.Mask, to, len(s.Body) == 1) })
}

func (l *lowerer) isIndependent(s ir.Stmt) bool {
	independent, targets := true, assignedBy([]ir.Stmt{s})
	ir.EachExpr([]ir.Stmt{s}, func(e *ir.Expr) {
		independent = independent && !slices.ContainsFunc(targets, func(to ir.Expr) bool { return l.dependsOn(*e, to, true) })
	})
	return independent
}

func (l *lowerer) maskedIteration(s *ir.Forall, all iteration) iteration {
	if l.keepsMask(s) {
		return func(body func(*view)) { all(func(*view) { l.when(l.scalar(s.Mask), func() { body(nil) }, nil) }) }
	}
	saved := l.temp(flag, nil, l.countIterations(all))
	l.numbered(all, saved, func(slot ir.Expr, _ *view) { l.set(slot, ir.As(flag, l.scalar(s.Mask))) })
	return func(body func(*view)) {
		l.numbered(all, saved, func(slot ir.Expr, _ *view) { l.when(slot, func() { body(nil) }, nil) })
	}
}

// assignedBy lists what the statements of a FORALL or a WHERE change.
func assignedBy(body []ir.Stmt) (targets []ir.Expr) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			targets = append(targets, s.To)
		case *ir.PointAt:
			targets = append(targets, s.Pointer)
		case *ir.CallStmt:
			targets = append(targets, s.Call.Args[0])
		}
		return true
	})
	return targets
}

// dependsOn reports whether e, for some indices, may read what is assigned to for others or, unless sameIsSafe, for the same.
func (l *lowerer) dependsOn(e, to ir.Expr, sameIsSafe bool) bool {
	reads, calls := readsIn(e)
	return calls && l.aliases.CalleeMayTouch(to) || slices.ContainsFunc(reads, func(r read) bool {
		return l.aliases.MayOverlap(to, r.designator) && (!sameIsSafe || !ir.SameExpr(to, r.designator))
	})
}

func (l *lowerer) countIterations(active iteration) ir.Expr {
	count := l.variable("count", zero)
	active(func(*view) { l.increment(count) })
	return l.freeze(count)
}

// numbered gives each iteration its own element of an array.
func (l *lowerer) numbered(active iteration, array ir.Expr, body func(slot ir.Expr, mask *view)) {
	l.scoped(func() {
		position := l.variable("k", zero)
		active(func(mask *view) {
			l.scoped(func() { body(ir.ElementAt(array, []ir.Expr{position}), mask) })
			l.increment(position)
		})
	})
}

// slots returns an uninitialized record with the given components for each iteration.
func (l *lowerer) slots(active iteration, fields ...*ir.Var) ir.Expr {
	for _, f := range fields {
		f.Storage = ir.Field
	}
	return l.temp(ir.RecordOf(&ir.RecordType{Name: "saved", Fields: fields}), nil, l.countIterations(active))
}

func (l *lowerer) forallStmts(body []ir.Stmt, active iteration) {
	for _, s := range body {
		l.at = s.Span()
		l.scoped(func() { l.forallStmt(s, active) })
	}
}

func (l *lowerer) forallStmt(s ir.Stmt, active iteration) {
	if nested, ok := s.(*ir.Forall); ok {
		l.forall(nested, active)
		return
	}
	if l.isIndependent(s) {
		active(func(mask *view) { l.maskedStmt(s, mask) })
		return
	}
	l.log.Remark(l.at, "temporary needed: one iteration may change what another reads")
	switch s := s.(type) {
	case *ir.Assign:
		l.inTwoPasses(active, s.To, s.From, ir.Allocatable, func(to, from ir.Expr) ir.Stmt { return ir.Set(l.at, to, from) })
	case *ir.PointAt:
		l.inTwoPasses(active, s.Pointer, s.Target, ir.IsPointer, func(to, from ir.Expr) ir.Stmt {
			return &ir.PointAt{Pointer: to, Target: from, Bounds: s.Bounds}
		})
	case *ir.CallStmt:
		l.inTwoPasses(active, s.Call.Args[0], s.Call.Args[1], ir.Allocatable, func(to, from ir.Expr) ir.Stmt {
			return &ir.CallStmt{Call: ir.CallOf(l.at, s.Call.Callee, to, from)}
		})
	case *ir.Masked:
		l.whereForAll(s, active)
	}
}

// whereForAll saves the mask of every iteration before any statement of a WHERE runs.
func (l *lowerer) whereForAll(s *ir.Masked, active iteration) {
	field := newCell("mask", flag, s.Mask.Rank(), ir.Allocatable)
	saved := l.slots(active, field)
	l.numbered(active, saved, func(slot ir.Expr, outer *view) {
		mask, cell := within(outer, l.array(s.Mask), false), ir.Select(l.at, slot, field)
		l.allocate(&ir.Allocate{Object: cell, Bounds: fromOne(mask.extents)})
		l.store(cell, mask.extents, mask, nil)
	})
	for i, body := range [][]ir.Stmt{s.Then, s.Else} {
		l.forallStmts(body, func(body func(*view)) {
			l.numbered(active, saved, func(slot ir.Expr, outer *view) { body(within(outer, l.over(ir.Select(l.at, slot, field)), i == 1)) })
		})
	}
	l.eachElement(saved, func(slot ir.Expr) { l.free(ir.Select(l.at, slot, field)) })
}

// mayMove reports whether assigning to a designator for some indices can change what it names for others.
func (l *lowerer) mayMove(to ir.Expr) bool {
	reads, calls := readsIn(to)
	return calls || !to.Type().IsValue() || slices.ContainsFunc(reads[1:], func(r read) bool { return l.aliases.MayOverlap(to, r.designator) })
}

// inTwoPasses saves every iteration's right side, and its left side's address, before it stores any.
func (l *lowerer) inTwoPasses(active iteration, to, from ir.Expr, holder ir.Attr, store func(to, from ir.Expr) ir.Stmt) {
	value, target := newCell("value", from.Type(), from.Rank(), holder), newCell("target", to.Type(), to.Rank(), ir.IsPointer)
	if holder == ir.Allocatable && from.Rank() == 0 && from.Type().IsValue() {
		value.Attrs = 0
	}
	fields := []*ir.Var{value}
	byAddress := isVariable(to) && !ir.IsCell(to) && l.mayMove(to)
	if byAddress {
		fields = append(fields, target)
	}
	saved := l.slots(active, fields...)
	l.numbered(active, saved, func(slot ir.Expr, mask *view) {
		if kept := ir.Select(l.at, slot, value); mask == nil || from.Rank() == 0 {
			l.initializeField(kept, from)
		} else {
			l.allocateStmt(&ir.Allocate{Object: kept, Mold: from})
			l.assignArray(kept, l.array(from), mask)
		}
		if byAddress {
			l.point(ir.Select(l.at, slot, target), l.designator(to))
		}
	})
	l.numbered(active, saved, func(slot ir.Expr, mask *view) {
		kept, place := ir.Select(l.at, slot, value), to
		if byAddress {
			place = ir.Select(l.at, slot, target)
		}
		l.scoped(func() { l.maskedStmt(store(place, kept), mask) })
		if value.Is(ir.Allocatable) {
			l.release(kept, noFinals)
		}
	})
}
