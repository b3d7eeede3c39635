package outline

import (
	"slices"

	"ferry/internal/ir"
)

// A selected record is one such as tiles(t) or the target of a pointer, which may not exist unless
// a loop runs. The arrays in it can get their names just outside a loop that surely uses it.

// isSelected reports whether the way to a record has subscripts, a pointer or an allocatable.
func isSelected(record ir.Expr) bool {
	for e := record; e != nil; e = ir.Parent(e) {
		if _, subscripted := e.(*ir.Index); subscripted || ir.IsCell(e) {
			return true
		}
	}
	return false
}

// isDescribedPart reports whether e is a component that is reached through a descriptor, and that an associate name can stand for.
func isDescribedPart(e ir.Expr) bool {
	part, ok := e.(*ir.Component)
	return ok && part.Field.Form == ir.Deferred && !part.Of.Class && part.Of.Category != ir.Character && part.Base.Rank() == 0 && ir.Root(e) != nil
}

// sureRecords returns the selected records whose arrays a loop subscripts in every iteration, at places that its index does not choose.
func sureRecords(loop ir.Stmt) (records []ir.Expr) {
	index, body := countedLoop(loop)
	if index == nil {
		return nil
	}
	note := ir.Visitor{Expr: func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if element, ok := e.(*ir.Index); ok && isDescribedPart(element.Base) {
				if record := ir.Parent(element.Base); isSelected(record) && !ir.Uses(record, index.Var) {
					records = append(records, record)
				}
			}
			op, isOperation := e.(*ir.Operation)
			return !isOperation || op.Op != ir.Choose && op.Type().Category != ir.Logical
		})
	}}
	eachSure(body, note)
	return records
}

// eachSure visits the statements that run whenever list does, and reports whether its end is then reached.
func eachSure(list []ir.Stmt, visit ir.Visitor) bool {
	for _, s := range list {
		if block, ok := s.(*ir.Block); ok {
			if !eachSure(block.Body, visit) {
				return false
			}
			continue
		}
		ir.Parts(s, visit)
		for inner := range ir.All[ir.Stmt]([]ir.Stmt{s}) {
			call, calls := inner.(*ir.CallStmt)
			if _, jumps := inner.(*ir.Goto); jumps || calls && call.Call.Iface().Is(ir.NoReturn) {
				return false
			}
		}
	}
	return true
}

// countedLoop returns the range and the body of a single loop whose limits may be evaluated twice, or nil.
func countedLoop(loop ir.Stmt) (r *ir.Range, body []ir.Stmt) {
	switch s := loop.(type) {
	case *ir.Do:
		if ref, simple := s.Var.(*ir.VarRef); simple {
			r, body = &ir.Range{Var: ref.Var, From: s.From, To: s.To, Step: s.Step}, s.Body
		}
	case *ir.Loop:
		if len(s.Ranges) == 1 {
			r, body = &s.Ranges[0], s.Body
		}
	}
	if r == nil || slices.ContainsFunc([]ir.Expr{r.From, r.To, r.Step}, hasCall) {
		return nil, nil
	}
	return r, body
}

func hasCall(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool { _, call := e.(*ir.Call); return call })
}

// staysPut reports whether a body leaves alone the subscripts on the way to a record.
func (u *usage) staysPut(record ir.Expr) bool {
	changes := func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.VarRef:
			v := e.Var
			return u.declared[v] || u.effects[v]&writes != 0 || mayBeAnother(v) || v.Is(ir.Target|ir.Volatile|ir.Asynchronous)
		case *ir.Component, *ir.Deref, *ir.Call:
			return true
		default:
			return false
		}
	}
	for e := record; e != nil; e = ir.Parent(e) {
		if element, ok := e.(*ir.Index); ok && slices.ContainsFunc(element.Subs, func(s ir.Subscript) bool { return ir.Contains(s.Index, changes) }) {
			return false
		}
	}
	return !u.declared[ir.Root(record)] && !ir.Root(record).Is(ir.Volatile|ir.Asynchronous)
}

// unlessEmpty returns an If whose Then is to hold a counted loop, and whose Else does what the loop would without iterations.
func unlessEmpty(loop ir.Stmt) *ir.If {
	r, _ := countedLoop(loop)
	guard := &ir.If{Where: ir.At(loop.Span()), Cond: ir.Binary(ir.Greater, ir.TripCount(r.From, r.To, r.Step), ir.I64(0))}
	if do, ok := loop.(*ir.Do); ok {
		guard.Else = []ir.Stmt{ir.Set(do.At, do.Var, ir.As(do.Var.Type(), do.From))}
	}
	return guard
}
