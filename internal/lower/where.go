package lower

import "ferry/internal/ir"

// where lowers a WHERE whose enclosing construct allows the elements of outer, which may be nil.
func (l *lowerer) where(s *ir.Masked, outer *view) {
	mask := within(outer, l.array(s.Mask), false)
	single, _ := soleStmt(s.Then).(*ir.Assign)
	if single == nil || len(s.Else) > 0 || mask.calls || l.changedBy(mask, single.To) {
		mask = l.saved(mask)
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
	v := &view{typ: flag, extents: mask.extents, linear: mask.linear && (outer == nil || outer.linear), at: func(at []ir.Expr) ir.Expr {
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
