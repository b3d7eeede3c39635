package sema

import (
	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// where checks the arms of WHERE. outer is the mask that they must conform to, or nil.
func (c *checker) where(arms []*ast.Arm, outer ir.Expr) {
	arm := arms[0]
	if arm.Cond == nil {
		c.maskedStmts(arm.Body, outer)
		return
	}
	s := &ir.Masked{Where: ir.At(arm.Span()), Mask: c.expr(arm.Cond)}
	switch {
	case s.Mask == nil:
	case s.Mask.Type().Category != ir.Logical || s.Mask.Rank() == 0:
		c.log.Error(arm.Cond.Span(), "the mask of WHERE must be a logical array, not %s", describe(s.Mask))
		s.Mask = nil
	case outer != nil && !c.conform(arm.Cond.Span(), "the masks", outer, s.Mask):
		s.Mask = nil
	}
	c.repeatedly(func() {
		s.Then = c.collect(func() { c.maskedStmts(arm.Body, s.Mask) })
		if len(arms) > 1 {
			s.Else = c.collect(func() { c.where(arms[1:], s.Mask) })
		}
	})
	if s.Mask != nil {
		c.emit(s)
	}
}

func (c *checker) maskedStmts(list []ast.Stmt, mask ir.Expr) {
	for _, s := range list {
		switch s := s.(type) {
		case *ast.Where:
			c.where(s.Arms, mask)
		case *ast.Assign:
			for _, assignment := range c.collect(func() { c.assignment(s) }) {
				if mask != nil && c.suitsMask(s.Span(), assignment, mask) {
					c.emit(assignment)
				}
			}
		default:
			c.log.Error(s.Span(), "WHERE can hold only assignments and other WHERE statements")
		}
	}
}

func (c *checker) suitsMask(at source.Span, s ir.Stmt, mask ir.Expr) bool {
	var to ir.Expr
	if assign, ok := s.(*ir.Assign); ok {
		to = assign.To
	} else if call := s.(*ir.CallStmt).Call; call.Iface().Is(ir.Elemental) {
		to = call.Args[0]
	}
	if to == nil || to.Rank() == 0 {
		c.log.Error(at, "WHERE can assign only to arrays, element by element")
		return false
	}
	return c.conform(at, "the mask and the variable", mask, to)
}

func (c *checker) forall(s *ast.Forall) {
	loop := &ir.Forall{Where: ir.At(s.Span())}
	ok := c.withRanges(s.Header, "FORALL", func(ranges []ir.Range) {
		c.repeatedly(func() {
			if loop.Ranges = ranges; s.Header.Mask != nil {
				loop.Mask = c.scalar(s.Header.Mask, ir.Logical, "the mask")
			}
			loop.Body = c.collect(func() { c.forallStmts(s.Body) })
		})
	})
	if ok {
		c.emit(loop)
	}
}

func (c *checker) forallStmts(list []ast.Stmt) {
	for _, s := range list {
		switch s.(type) {
		case *ast.Assign, *ast.PointerAssign, *ast.Where, *ast.Forall:
			c.dispatch(s)
		default:
			c.log.Error(s.Span(), "FORALL can hold only assignments, WHERE and FORALL")
		}
	}
}
