package iolower

import (
	"slices"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// item adds an item of an I/O list.
func (l *lowering) item(e ir.Expr) {
	if do, ok := e.(*ir.ImpliedDo); ok {
		l.impliedDo(do)
		return
	}
	if l.counted(e) {
		return
	}
	l.awaitOperands(e)
	switch {
	case l.reading && ir.HasVectorSubscript(e):
		l.scatter(e)
	case l.io.DefinedFor(e.Type()) != nil:
		l.definedItem(e)
	case e.Type().Category != ir.Record:
		l.op(abi.OpItem)
		l.datum(e, l.reading)
		l.willRead(e)
	case e.Rank() > 0:
		if !ir.IsWholeArray(e) || hasCall(e) {
			e = l.hold(e)
		}
		l.elements(e, make([]ir.Expr, e.Rank()), e.Rank())
	default:
		e = l.stable(e)
		for _, field := range e.Type().Record.Fields {
			l.item(ir.Select(e.Span(), e, field))
		}
	}
}

// elements loops over the first dimensions of a whole array, given the indices of the rest.
func (l *lowering) elements(array ir.Expr, indices []ir.Expr, rank int) {
	if rank == 0 {
		l.item(ir.Element(array, indices...))
		return
	}
	d := rank - 1
	indices[d] = l.ref(l.local("io.index", ir.Int64))
	do := &ir.Do{Var: indices[d], From: lowerOf(array, d), To: upperOf(array, d)}
	l.loop(do, l.ifReading(array), func() { l.elements(array, indices, d) })
}

func (l *lowering) ifReading(items ...ir.Expr) []ir.Expr {
	if l.reading {
		return items
	}
	return nil
}

// scatter reads into a designator with vector subscripts, by a loop over its last dimension.
func (l *lowering) scatter(e ir.Expr) {
	index, d := lastDimension(e)
	counter := l.ref(l.local("io.index", ir.Int64))
	sub, do := index.Subs[d], &ir.Do{Var: counter}
	chosen := counter
	if sub.Index != nil {
		// The parentheses take a copy, since the input may change the subscripts.
		vector := l.hold(ir.Apply(l.at, ir.Paren, sub.Index.Type(), sub.Index))
		do.From, do.To, chosen = ir.I64(1), countOf(vector), ir.Element(vector, counter)
	} else {
		do.From, do.To, do.Step = wide(sub.From, lowerOf(index.Base, d)), wide(sub.To, upperOf(index.Base, d)), wide(sub.Step, nil)
	}
	l.loop(do, []ir.Expr{e}, func() { l.item(withSubscript(e, index, d, ir.Subscript{Index: chosen})) })
}

// wide returns e as an Int64, or else the fallback if it is nil.
func wide(e, fallback ir.Expr) ir.Expr {
	if e == nil {
		return fallback
	}
	return ir.As(ir.Int64, e)
}

func isRanked(sub ir.Subscript) bool { return sub.Index == nil || sub.Index.Rank() > 0 }

// lastDimension finds the last subscript that gives a designator rank. The Index is nil if none does.
func lastDimension(e ir.Expr) (*ir.Index, int) {
	for ; e != nil; e = ir.Parent(e) {
		if index, ok := e.(*ir.Index); ok {
			for d, sub := range slices.Backward(index.Subs) {
				if isRanked(sub) {
					return index, d
				}
			}
		}
	}
	return nil, 0
}

// withSubscript rebuilds a designator with one subscript of one of its parts replaced.
func withSubscript(e ir.Expr, target *ir.Index, d int, sub ir.Subscript) ir.Expr {
	if e == ir.Expr(target) {
		subs := slices.Clone(target.Subs)
		subs[d] = sub
		return ir.Subscripted(e.Span(), target.Base, subs)
	}
	base := withSubscript(ir.Parent(e), target, d, sub)
	switch e := e.(type) {
	case *ir.Component:
		return ir.Select(e.At, base, e.Field)
	case *ir.Index:
		return ir.Subscripted(e.At, base, e.Subs)
	case *ir.Substring:
		return ir.Slice(e.At, base, e.From, e.To)
	default:
		return ir.PartOf(base, e.(*ir.Part).Imaginary)
	}
}
