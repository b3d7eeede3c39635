package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

func (g *gen) query(q *ir.Query) llvm.Value {
	switch q.What {
	case ir.LowerOf, ir.ExtentOf, ir.StrideOf:
		return g.dimQuery(q)
	case ir.RankOf:
		if ir.IsAssumedRank(q.Object) {
			return g.rankIn(g.locate(q.Object).anyRank)
		}
		return llvm.Word(int64(q.Object.Rank()))
	case ir.LenOf:
		return g.length(g.locate(q.Object))
	case ir.ElemBytesOf:
		p := g.locate(q.Object)
		return g.dynamicOr(q.Object, p, g.get(p.elemBytes), func() llvm.Value { return llvm.Word(layout.Size(p.typ)) })
	case ir.CellBytesOf:
		return llvm.Word(layout.CellSize(ir.Named(q.Object)))
	case ir.IsPresent:
		return g.isPresent(q.Object)
	case ir.HasData:
		return g.Compare("ne", g.address(q.Object), llvm.Null)
	case ir.IsContiguous:
		return g.isPacked(g.locate(q.Object))
	case ir.OwnsNothing:
		return g.Compare("eq", g.dispatch(&ir.Dispatch{Object: q.Object, Slot: ir.Destroy.Slot()}), g.doNothing())
	case ir.AddressOf:
		if t := q.Object.Type(); g.room.base.IsSet() && isComputed(q.Object) {
			address := g.lasting(layout.Size(t), layout.Align(t))
			g.store(t, g.scalar(q.Object), address, access{})
			return address
		}
		return g.address(q.Object)
	case ir.DescriptorOf:
		return g.describe(g.locate(q.Object), 0, q.Object.Type().Class)
	case ir.CellOf:
		return g.cell(q.Object)
	case ir.TypeTableOf:
		p := g.locate(q.Object)
		return g.dynamicOr(q.Object, p, g.dynamicType(p), func() llvm.Value { return g.typeOf(p.typ) })
	case ir.DeviceCopiesOf:
		return g.deviceCopies(ir.Root(q.Object))
	}
	panic("unknown query")
}

// isComputed reports whether e is a value that has no address until it is given one.
func isComputed(e ir.Expr) bool {
	_, null := e.(*ir.Null)
	return !null && e.Rank() == 0 && e.Type().IsValue() && e.Type().Category != ir.Procedure && !ir.IsDesignator(e)
}

func (g *gen) isPresent(e ir.Expr) llvm.Value {
	if ref, ok := e.(*ir.VarRef); ok && g.binding(ref.Var).present.IsSet() {
		return g.binding(ref.Var).present
	}
	return llvm.Bool(true)
}

func (g *gen) address(e ir.Expr) llvm.Value {
	if _, null := e.(*ir.Null); null || e.Type().Category == ir.Procedure {
		return g.scalar(e)
	}
	return g.get(g.locate(e).base)
}

func (g *gen) dimQuery(q *ir.Query) llvm.Value {
	p := g.bounded(q.Object)
	var d dim
	if p.anyRank.IsSet() {
		d = g.dimAt(p, g.Sub(g.index(q.Dim), llvm.Word(1)))
		if !ir.IsCell(q.Object) {
			d.lower = word(1)
		}
	} else {
		n, _ := ir.IntValue(q.Dim)
		d = p.dims[n-1]
	}
	switch q.What {
	case ir.LowerOf:
		return g.get(d.lower)
	case ir.ExtentOf:
		return g.get(d.extent)
	default:
		return g.get(d.stride)
	}
}

// dynamicOr gives a polymorphic object that has no data the answer for its declared type (F2018 7.3.2.3).
func (g *gen) dynamicOr(e ir.Expr, p place, dynamic llvm.Value, declared func() llvm.Value) llvm.Value {
	if v := ir.Named(e); !e.Type().Class || v == nil || !v.IsIndirect() && !v.Is(ir.Optional) {
		return dynamic
	}
	return g.Select(g.Compare("eq", g.get(p.base), llvm.Null), declared(), dynamic)
}
