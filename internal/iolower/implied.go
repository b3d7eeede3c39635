package iolower

import (
	"slices"

	"ferry/internal/ir"
)

func (l *lowering) impliedDo(do *ir.ImpliedDo) {
	var defined []ir.Expr
	if l.reading {
		defined = l.definedBy(do)
	}
	if section := asSection(do); section != nil && !l.addressUses(section, defined) {
		if runs := l.guardOf(do); runs != nil {
			l.await(runs)
			once := &ir.Do{Var: l.ref(l.local("io.once", ir.Int64)), From: ir.I64(1), To: ir.Pick(runs, ir.I64(1), ir.I64(0))}
			l.loop(once, defined, func() { l.item(section) })
		} else {
			l.item(section)
		}
		l.endImpliedDo(do)
		return
	}
	variable := l.ref(do.Var)
	l.await(variable, do.From, do.To, do.Step)
	l.loop(loopOf(do, variable), defined, func() {
		for _, item := range do.Items {
			l.item(item)
		}
	})
}

func loopOf(do *ir.ImpliedDo, variable ir.Expr) *ir.Do {
	loop := &ir.Do{Where: ir.At(do.At), Var: variable, From: ir.As(do.Var.Type, do.From), To: ir.As(do.Var.Type, do.To)}
	if do.Step != nil {
		loop.Step = ir.As(do.Var.Type, do.Step)
	}
	return loop
}

// endImpliedDo leaves the variables of loops that became a section as the loops would have.
func (l *lowering) endImpliedDo(do *ir.ImpliedDo) {
	var variables, bounds []ir.Expr
	for inner, ok := do, true; ok; inner, ok = inner.Items[0].(*ir.ImpliedDo) {
		variables, bounds = append(variables, l.ref(inner.Var)), append(bounds, inner.From, inner.To, inner.Step)
	}
	if !slices.ContainsFunc(append(bounds, variables...), func(e ir.Expr) bool { return l.valueUses(e, l.unread) }) {
		l.emit(l.finalValues(do)...)
		return
	}
	// Sending the section now keeps a later item from changing the bounds first.
	l.after = append(l.after, l.finalValues(do)...)
	l.sealed = true
	l.unread = append(l.unread, variables...)
}

func (l *lowering) finalValues(do *ir.ImpliedDo) []ir.Stmt {
	trips := ir.TripCount(do.From, do.To, do.Step)
	final := ir.Plus(wide(do.From, nil), ir.Times(trips, wide(do.Step, ir.I64(1))))
	list := []ir.Stmt{ir.Set(l.at, l.ref(do.Var), ir.As(do.Var.Type, final))}
	if inner, ok := do.Items[0].(*ir.ImpliedDo); ok {
		ran := &ir.If{Where: ir.At(l.at), Cond: ir.Binary(ir.Greater, trips, ir.I64(0)), Then: l.finalValues(inner)}
		return append([]ir.Stmt{ran}, list...)
	}
	return list
}

// asSection returns the array section that a nest of implied DOs runs through, or nil.
func asSection(do *ir.ImpliedDo) ir.Expr {
	if len(do.Items) != 1 || hasCall(do.From) || hasCall(do.To) || hasCall(do.Step) {
		return nil
	}
	item := do.Items[0]
	if inner, ok := item.(*ir.ImpliedDo); ok {
		if item = asSection(inner); item == nil || ir.Uses(inner.From, inner.Var) || ir.Uses(inner.To, inner.Var) || ir.Uses(inner.Step, inner.Var) {
			return nil
		}
	}
	if !ir.IsDesignator(item) || hasCall(item) || ir.HasVectorSubscript(item) || item.Type().Category == ir.Record {
		return nil
	}
	index, d, slope := subscriptOf(item, do.Var)
	if index == nil {
		return nil
	}
	// The loop must be the outermost dimension, and its variable must have no other use.
	if ranked, last := lastDimension(item); item.Rank() > 0 && (ranked != index || last > d) {
		return nil
	}
	if ir.Uses(withSubscript(item, index, d, ir.Subscript{Index: ir.I64(1)}), do.Var) {
		return nil
	}
	subscript := withoutConversion(index.Subs[d].Index)
	if ir.Named(subscript) == do.Var {
		return withSubscript(item, index, d, ir.Subscript{From: do.From, To: do.To, Step: do.Step})
	}
	// The limit may be far from any value that the loop takes, so the last subscript is worked out from the first.
	first, step := wide(ir.WithValue(subscript, do.Var, ir.As(do.Var.Type, do.From)), nil), ir.Times(wide(do.Step, ir.I64(1)), ir.I64(slope))
	last := ir.Plus(first, ir.Times(ir.Minus(ir.TripCount(do.From, do.To, do.Step), ir.I64(1)), step))
	return withSubscript(item, index, d, ir.Subscript{From: first, To: last, Step: step})
}

// subscriptOf finds a subscript that moves in step with v, in a part of a designator that may become a section.
func subscriptOf(e ir.Expr, v *ir.Var) (index *ir.Index, d int, slope int64) {
	for ; e != nil && !ir.IsCell(e); e = ir.Parent(e) {
		index, ok := e.(*ir.Index)
		if !ok {
			continue
		}
		for d, sub := range index.Subs {
			if slope := slopeOf(withoutConversion(sub.Index), v); slope != 0 {
				return index, d, slope
			}
		}
	}
	return nil, 0, 0
}

// slopeOf returns how much e grows with each step of v, or 0 if that is not a small constant.
func slopeOf(e ir.Expr, v *ir.Var) int64 {
	const steepest = 1 << 16
	if ref, ok := e.(*ir.VarRef); ok && ref.Var == v {
		return 1
	}
	op, ok := e.(*ir.Operation)
	if !ok || op.Of.Category != ir.Integer || op.Rank() > 0 {
		return 0
	}
	if op.Op == ir.Paren {
		return slopeOf(op.Args[0], v)
	}
	if op.Op != ir.Add && op.Op != ir.Sub && op.Op != ir.Mul || len(op.Args) != 2 {
		return 0
	}
	moving, other, sign := op.Args[0], op.Args[1], int64(1)
	if ir.Uses(other, v) {
		if moving, other = other, moving; ir.Uses(other, v) {
			return 0
		} else if op.Op == ir.Sub {
			sign = -1
		}
	}
	slope := sign * slopeOf(moving, v)
	if op.Op != ir.Mul {
		return slope
	}
	if factor, constant := ir.IntValue(other); constant && max(factor, -factor) <= steepest && max(slope, -slope) <= steepest {
		return slope * factor
	}
	return 0
}
