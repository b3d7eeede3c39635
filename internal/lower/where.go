package lower

import (
	"slices"

	"ferry/internal/ir"
)

// mostMasks is how many masks a branch may test before they are saved as one. Else a chain of ELSEWHEREs would grow with its square.
const mostMasks = 8

// where lowers a WHERE whose enclosing construct allows the elements of outer, which may be nil.
func (l *lowerer) where(s *ir.Masked, outer *view) {
	if outer == nil && l.Optimize && !l.CheckBounds && l.isPointwise(s) {
		l.fusedWhere(s)
		return
	}
	mask := within(outer, l.array(s.Mask), false)
	single, _ := soleStmt(s.Then).(*ir.Assign)
	if single == nil || len(s.Else) > 0 || mask.calls || l.changedBy(mask, single.To) {
		mask = l.saved(mask)
	}
	l.maskedStmts(s.Then, mask)
	if len(s.Else) > 0 {
		rest := within(outer, mask, true)
		if rest.masks > mostMasks {
			rest = l.saved(rest)
		}
		l.maskedStmts(s.Else, rest)
	}
}

// isPointwise reports whether a WHERE can be done an element at a time: all that it reads is
// either never assigned in it, or is read only at the position that is assigned.
func (l *lowerer) isPointwise(s *ir.Masked) bool {
	const mostTargets = 16
	whole := []ir.Stmt{s}
	var targets []ir.Expr
	for _, to := range assignedBy(whole) {
		if len(targets) <= mostTargets && !ir.IsAmong(to, targets) {
			targets = append(targets, to)
		}
	}
	ok := len(targets) <= mostTargets
	for range ir.All[*ir.CallStmt](whole) {
		ok = false
	}
	isThreatened := func(r read) bool {
		return slices.ContainsFunc(targets, func(to ir.Expr) bool { return l.threatens(to, r) })
	}
	var check func(e ir.Expr)
	check = func(e ir.Expr) {
		if operands := elementwiseOperands(e); operands != nil {
			for _, operand := range operands {
				check(operand)
			}
			return
		}
		if !ok || e == nil {
			return
		}
		reads, calls := readsIn(e)
		if e.Rank() > 0 && isVariable(e) && len(reads) > 0 {
			reads[0].inStep = true
		}
		simple := e.Type().IsValue() && (e.Rank() == 0 || isVariable(e) && !ir.HasVectorSubscript(e))
		ok = simple && !calls && !slices.ContainsFunc(reads, isThreatened)
	}
	ir.EachExpr(whole, func(e *ir.Expr) { check(*e) })
	return ok
}

func elementwiseOperands(e ir.Expr) []ir.Expr {
	if op, ok := e.(*ir.Operation); ok && e.Rank() > 0 {
		return op.Args
	}
	if call, ok := e.(*ir.Intrinsic); ok && call.Elemental && e.Rank() > 0 {
		return call.Args
	}
	return nil
}

// fusedWhere makes one loop of a pointwise WHERE, with no saved mask.
func (l *lowerer) fusedWhere(s *ir.Masked) {
	views := map[ir.Expr]*view{}
	var all []*view
	ir.EachExpr([]ir.Stmt{s}, func(e *ir.Expr) {
		views[*e] = l.array(*e)
		all = append(all, views[*e])
	})
	var each func(body []ir.Stmt, at []ir.Expr)
	each = func(body []ir.Stmt, at []ir.Expr) {
		for _, s := range body {
			switch s := s.(type) {
			case *ir.Assign:
				l.assignScalar(views[s.To].at(at), views[s.From].at(at))
			case *ir.Masked:
				l.when(l.holds(views[s.Mask], at), func() { each(s.Then, at) }, func() { each(s.Else, at) })
			}
		}
	}
	l.eachIndependently(l.collapsed(all[0].extents, all...), func(at []ir.Expr) { each([]ir.Stmt{s}, at) })
}

func soleStmt(body []ir.Stmt) ir.Stmt {
	if len(body) != 1 {
		return nil
	}
	return body[0]
}

// within returns mask, or its opposite, limited to the elements of outer, and not evaluated for the others.
func within(outer, mask *view, opposite bool) *view {
	linear, masks := mask.linearity, 1
	if outer != nil {
		linear, masks = linear.and(outer.linearity), outer.masks+1
	}
	v := &view{typ: flag, extents: mask.extents, linearity: linear, masks: masks, at: func(at []ir.Expr) ir.Expr {
		element := ir.As(ir.Bool, mask.at(at))
		if opposite {
			element = ir.Negate(element)
		}
		if outer == nil {
			return ir.As(flag, element)
		}
		return ir.As(flag, both(outer.at(at), element))
	}}
	v.absorb(outer, true)
	v.absorb(mask, true)
	return v
}

func (l *lowerer) maskedStmts(body []ir.Stmt, mask *view) {
	for _, s := range body {
		l.at = s.Span()
		l.scoped(func() { l.maskedStmt(s, mask) })
	}
}

// maskedStmt lowers a statement for the elements of mask, or as it is if that is nil.
func (l *lowerer) maskedStmt(s ir.Stmt, mask *view) {
	if mask == nil {
		l.stmt(s)
		return
	}
	switch s := s.(type) {
	case *ir.Assign:
		l.checkShapes(mask.extents, l.extentsIfChecked(s.To))
		l.assignArray(s.To, l.array(s.From), mask)
	case *ir.CallStmt:
		l.elementalSubroutine(s.Call, mask)
	case *ir.Masked:
		l.where(s, mask)
	}
}

func (l *lowerer) extentsIfChecked(e ir.Expr) []ir.Expr {
	if !l.CheckBounds {
		return nil
	}
	return l.extentsOf(l.pin(e))
}
