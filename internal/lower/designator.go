package lower

import (
	"ferry/internal/ir"
)

// isVariable reports whether e designates storage that one descriptor can describe.
func isVariable(e ir.Expr) bool { return ir.IsDesignator(e) && !ir.HasVectorSubscript(e) }

func returnsPointer(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && call.Iface().Result != nil && call.Iface().Result.Is(ir.IsPointer)
}

// designator lowers the subscripts of a designator that is used once.
func (l *lowerer) designator(e ir.Expr) ir.Expr { return l.path(e, l.scalar) }

// pin lowers a designator so that it goes on naming the same elements, and is cheap to repeat.
func (l *lowerer) pin(e ir.Expr) ir.Expr { return l.path(e, l.index) }

// path lowers a designator, using value for its scalar subscripts. Its vector subscripts become designators.
func (l *lowerer) path(e ir.Expr, value func(ir.Expr) ir.Expr) ir.Expr {
	if l.CheckBounds {
		value = l.index
	}
	switch e := e.(type) {
	case *ir.VarRef:
		l.helpers.noteInitialTarget(e.Var)
		return e
	case *ir.ArrayConst:
		return e
	case *ir.Deref:
		return ir.MapOperands(e, l.stable)
	case *ir.Component, *ir.Index, *ir.Substring, *ir.Part:
		base := l.path(ir.Parent(e), value)
		l.checkData(base)
		first := true
		lowered := ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
			switch {
			case first:
				first = false
				return base
			case operand.Rank() == 0:
				return value(operand)
			case isVariable(operand) && !l.aliases.MayOverlap(operand, base):
				return l.pin(operand)
			}
			return l.materialize(l.array(operand))
		})
		l.checkBounds(lowered)
		return lowered
	default:
		return l.stored(e)
	}
}

// stored lowers any expression to a designator with no vector subscript: its own storage, or a temporary.
func (l *lowerer) stored(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.ArrayConst, *ir.Null, *ir.ProcRef:
		return e
	case *ir.Call:
		if e.Rank() > 0 && !e.Iface().Is(ir.Elemental) {
			return l.function(e)
		}
	default:
	}
	switch {
	case isVariable(e):
		return l.designator(e)
	case e.Rank() > 0:
		return l.materialize(l.array(e))
	case e.Type().IsValue() && !returnsPointer(e):
		return l.variable("v", l.scalar(e))
	}
	lowered := l.scalar(e)
	if _, inPlace := e.(*ir.Intrinsic); inPlace && ir.Root(lowered) != nil && l.isView(lowered) {
		return l.copyOf(lowered)
	}
	return lowered
}

// isView reports whether the value of an intrinsic, such as TRIM, is still a part of the program's variables.
func (l *lowerer) isView(e ir.Expr) bool {
	root := ir.Root(e)
	return root.Storage != ir.Constant && (!root.Is(ir.Synthetic) || root.Is(ir.IsPointer))
}

func upperBound(e ir.Expr, d int) ir.Expr {
	return ir.Plus(ir.LowerBound(e, d), ir.Minus(ir.Extent(e, d), one))
}

// extentsOf evaluates the extents of a pinned designator.
func (l *lowerer) extentsOf(e ir.Expr) []ir.Expr {
	if !ir.HasVectorSubscript(e) {
		extents := make([]ir.Expr, e.Rank())
		for d := range extents {
			extents[d] = l.freeze(ir.Extent(e, d))
		}
		return extents
	}
	section, ok := e.(*ir.Index)
	if !ok || ir.HasVectorSubscript(section.Base) {
		return l.extentsOf(ir.Parent(e))
	}
	var extents []ir.Expr
	for d, sub := range section.Subs {
		if sub.Index == nil {
			from, to := tripletEnds(section, d)
			extents = append(extents, l.freeze(ir.TripCount(from, to, sub.Step)))
		} else if sub.Index.Rank() > 0 {
			extents = append(extents, l.extentsOf(sub.Index)...)
		}
	}
	return extents
}

func tripletEnds(section *ir.Index, d int) (from, to ir.Expr) {
	from, to = section.Subs[d].From, section.Subs[d].To
	if from == nil {
		from = ir.LowerBound(section.Base, d)
	}
	if to == nil {
		to = upperBound(section.Base, d)
	}
	return from, to
}

// eachElement runs body on every element of a pinned designator.
func (l *lowerer) eachElement(e ir.Expr, body func(element ir.Expr)) {
	l.scoped(func() {
		if ir.IsAssumedRank(e) {
			l.eachOfAnyRank(e, body)
		} else {
			l.each(l.extentsOf(e), func(at []ir.Expr) { body(ir.ElementAt(e, at)) })
		}
	})
}

// askAlong is ir.AskDim for a dimension that is not a constant.
func askAlong(what ir.Question, e, d ir.Expr) ir.Expr {
	q := ir.Ask(what, e)
	q.Dim = ir.Plus(d, one)
	return q
}

// eachOfAnyRank gives body each element of an assumed-rank array, as an object of the declared type.
func (l *lowerer) eachOfAnyRank(e ir.Expr, body func(element ir.Expr)) {
	rank, size := []ir.Expr{l.freeze(ir.Ask(ir.RankOf, e))}, l.variable("size", one)
	l.each(rank, func(d []ir.Expr) { l.set(size, ir.Times(size, askAlong(ir.ExtentOf, e, d[0]))) })
	l.each([]ir.Expr{size}, func(at []ir.Expr) {
		rest, address := l.variable("rest", at[0]), l.variable("address", ir.Ask(ir.AddressOf, e))
		l.each(rank, func(d []ir.Expr) {
			extent := l.freeze(askAlong(ir.ExtentOf, e, d[0]))
			l.set(address, ir.Binary(ir.Offset, address, ir.Times(ir.Binary(ir.Rem, rest, extent), askAlong(ir.StrideOf, e, d[0]))))
			l.set(rest, ir.Binary(ir.Div, rest, extent))
		})
		t := e.Type()
		t.Class = false
		element := ir.Load(t, address)
		if t.Category == ir.Character {
			element.Len = lengthOf(e)
		}
		body(element)
	})
}
