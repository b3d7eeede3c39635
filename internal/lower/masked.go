package lower

import (
	"slices"

	"ferry/internal/ir"
)

// where lowers a WHERE whose enclosing construct allows the elements of outer, which may be nil.
func (l *lowerer) where(s *ir.Masked, outer *view) {
	mask := l.array(s.Mask)
	if outer != nil {
		mask = within(outer, mask, false)
	}
	single, _ := soleStmt(s.Then).(*ir.Assign)
	if single == nil || len(s.Else) > 0 || mask.calls || l.changedBy(mask, single.To) {
		values := mask
		mask = l.saved(&view{typ: flag, extents: values.extents, ordered: values.ordered, at: func(at []ir.Expr) ir.Expr {
			return ir.As(flag, values.at(at))
		}})
	}
	l.maskedStmts(s.Then, mask)
	if len(s.Else) > 0 {
		l.maskedStmts(s.Else, within(outer, mask, true))
	}
}

func soleStmt(body []ir.Stmt) ir.Stmt {
	if len(body) != 1 {
		return nil
	}
	return body[0]
}

// within returns mask, or its opposite, limited to the elements of outer, and not evaluated for the others.
func within(outer, mask *view, opposite bool) *view {
	v := &view{typ: ir.Bool, extents: mask.extents, at: func(at []ir.Expr) ir.Expr {
		element := ir.As(ir.Bool, mask.at(at))
		if opposite {
			element = ir.Negate(element)
		}
		if outer == nil {
			return element
		}
		return both(outer.at(at), element)
	}}
	v.absorb(outer, true)
	v.absorb(mask, true)
	return v
}

func (l *lowerer) maskedStmts(body []ir.Stmt, mask *view) {
	for _, s := range body {
		l.at = s.Span()
		l.scoped(func() {
			switch s := s.(type) {
			case *ir.Assign:
				l.checkShapes(mask.extents, l.extentsIfChecked(s.To))
				l.assignArray(s.To, l.array(s.From), mask)
			case *ir.CallStmt:
				l.elementalSubroutine(s.Call, mask)
			case *ir.Masked:
				l.where(s, mask)
			}
		})
	}
}

func (l *lowerer) extentsIfChecked(e ir.Expr) []ir.Expr {
	if !l.CheckBounds {
		return nil
	}
	return l.extentsOf(l.pin(e))
}

// iteration emits body for each active combination of the indices of the FORALL constructs around it.
type iteration func(body func())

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
	if outer == nil {
		outer = l.scoped
	}
	active := func(body func()) {
		outer(func() {
			loop := &ir.Loop{Where: l.here()}
			for _, r := range ranges {
				loop.Ranges = append(loop.Ranges, l.frozenRange(r))
			}
			l.withSpread(false, func() { loop.Body = l.list(body) })
			l.emit(loop)
		})
	}
	if s.Mask != nil {
		active = l.maskedIteration(s, active)
	}
	for _, inner := range s.Body {
		l.at = inner.Span()
		l.scoped(func() { l.forallStmt(inner, active) })
	}
}

func (l *lowerer) maskedIteration(s *ir.Forall, all iteration) iteration {
	if !slices.ContainsFunc(assignedBy(s.Body), func(to ir.Expr) bool { return l.dependsOn(s.Mask, to, len(s.Body) == 1) }) {
		return func(body func()) { all(func() { l.when(l.scalar(s.Mask), body, nil) }) }
	}
	saved := l.temp(flag, nil, l.countIterations(all))
	l.numbered(all, saved, func(slot ir.Expr) { l.set(slot, ir.As(flag, l.scalar(s.Mask))) })
	return func(body func()) { l.numbered(all, saved, func(slot ir.Expr) { l.when(slot, body, nil) }) }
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
		return l.aliases.MayOverlap(to, r.designator) && !(sameIsSafe && ir.SameExpr(to, r.designator))
	})
}

func (l *lowerer) countIterations(active iteration) ir.Expr {
	count := l.variable("count", zero)
	active(func() { l.increment(count) })
	return l.freeze(count)
}

// numbered gives each iteration its own element of an array.
func (l *lowerer) numbered(active iteration, array ir.Expr, body func(slot ir.Expr)) {
	l.scoped(func() {
		position := l.variable("k", zero)
		active(func() {
			l.scoped(func() { body(elementOf(array, []ir.Expr{position})) })
			l.increment(position)
		})
	})
}

func (l *lowerer) forallStmt(s ir.Stmt, active iteration) {
	if nested, ok := s.(*ir.Forall); ok {
		l.forall(nested, active)
		return
	}
	independent, targets := true, assignedBy([]ir.Stmt{s})
	ir.EachExpr([]ir.Stmt{s}, func(e *ir.Expr) {
		independent = independent && !slices.ContainsFunc(targets, func(to ir.Expr) bool { return l.dependsOn(*e, to, true) })
	})
	if independent {
		active(func() { l.stmt(s) })
		return
	}
	l.log.Remark(l.at, "temporary needed: one iteration may change what another reads")
	switch s := s.(type) {
	case *ir.Assign:
		l.inTwoPasses(active, s.To, s.From, ir.Allocatable, l.assign)
	case *ir.PointAt:
		l.inTwoPasses(active, s.Pointer, s.Target, ir.IsPointer, func(to, from ir.Expr) {
			l.pointAt(&ir.PointAt{Pointer: to, Target: from, Bounds: s.Bounds})
		})
	case *ir.CallStmt:
		l.inTwoPasses(active, s.Call.Args[0], s.Call.Args[1], ir.Allocatable, func(to, from ir.Expr) {
			l.callStmt(ir.CallOf(l.at, s.Call.Callee, to, from))
		})
	default:
		l.log.Unsupported(l.at, "a WHERE in a FORALL that reads what other iterations assign")
	}
}

// inTwoPasses saves every iteration's right side, and its left side's address, before it stores any.
func (l *lowerer) inTwoPasses(active iteration, to, from ir.Expr, holder ir.Attr, store func(to, from ir.Expr)) {
	value, target := newCell("value", from.Type(), from.Rank(), holder), newCell("target", to.Type(), to.Rank(), ir.IsPointer)
	if holder == ir.Allocatable && from.Rank() == 0 && from.Type().IsValue() {
		value.Attrs = 0
	}
	value.Storage, target.Storage = ir.Field, ir.Field
	byAddress := isVariable(to) && !ir.IsCell(to)
	saved := l.temp(ir.RecordOf(&ir.RecordType{Name: "saved", Fields: []*ir.Var{value, target}}), nil, l.countIterations(active))
	l.numbered(active, saved, func(slot ir.Expr) {
		l.initializeField(ir.Select(l.at, slot, value), from)
		if byAddress {
			l.point(ir.Select(l.at, slot, target), l.designator(to))
		}
	})
	l.numbered(active, saved, func(slot ir.Expr) {
		if kept := ir.Select(l.at, slot, value); byAddress {
			store(ir.Select(l.at, slot, target), kept)
		} else {
			store(to, kept)
		}
		if value.Is(ir.Allocatable) {
			l.release(ir.Select(l.at, slot, value), noFinals)
		}
	})
}
