package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

func fieldOf(descriptor llvm.Value, t llvm.Type, offset int64) lazy {
	return lazy{llvm.Value{Type: t, Name: "poison"}, descriptor, offset}
}

func dimOf(descriptor llvm.Value, i int) dim {
	start := int64(layout.DimsOffset + i*layout.DimBytes)
	return dim{
		fieldOf(descriptor, llvm.I64, start+layout.LowerOffset),
		fieldOf(descriptor, llvm.I64, start+layout.ExtentOffset),
		fieldOf(descriptor, llvm.I64, start+layout.StrideOffset),
	}
}

// hasFixedSize reports whether a type alone says how big an element is.
func hasFixedSize(t ir.Type) bool {
	return !t.Class && t.Category != ir.Unlimited && (t.Category != ir.Character || t.Len != ir.Unknown)
}

// described returns the place that a descriptor of v describes.
func (g *gen) described(v *ir.Var, rank int, descriptor llvm.Value) place {
	p := place{typ: v.Type, base: fieldOf(descriptor, llvm.Ptr, layout.BaseOffset), dims: make([]dim, rank)}
	p.elemBytes = fieldOf(descriptor, llvm.I64, layout.ElemBytesOffset)
	if hasFixedSize(v.Type) {
		p.elemBytes = word(layout.Size(v.Type))
	}
	for i := range p.dims {
		p.dims[i] = dimOf(descriptor, i)
	}
	if rank > 0 && v.IsPacked() {
		p.dims[0].stride = p.elemBytes
	}
	trailer := descriptor
	if v.Form == ir.AssumedRank {
		p.anyRank = descriptor
		if v.Type.Class {
			trailer = g.Offset(descriptor, g.dimsBytes(g.rankIn(descriptor)))
		}
	}
	if v.Type.Class {
		p.table = fieldOf(trailer, llvm.Ptr, layout.DescriptorSize(rank, false))
	}
	return p
}

// throughCell returns the place that a pointer or allocatable leads to.
func (g *gen) throughCell(v *ir.Var, cell llvm.Value) place {
	if layout.IsBareCell(v) {
		p := scalarAt(v.Type, cell)
		p.base = fieldOf(cell, llvm.Ptr, 0)
		return p
	}
	return g.described(v, v.Rank(), cell)
}

func (g *gen) rankIn(descriptor llvm.Value) llvm.Value {
	return g.Cast("zext", g.Load(llvm.I8, descriptor, layout.RankOffset), llvm.I64)
}

func (g *gen) dimsBytes(rank llvm.Value) llvm.Value { return g.Mul(rank, llvm.Word(layout.DimBytes)) }

// dimAt returns dimension i, counted from 0, of an assumed-rank object.
func (g *gen) dimAt(p place, i llvm.Value) dim { return dimOf(g.Offset(p.anyRank, g.dimsBytes(i)), 0) }

// writeDescriptor describes p, which must not depend on that descriptor, as an object with the given attributes.
func (g *gen) writeDescriptor(descriptor llvm.Value, p place, attrs ir.Attr, polymorphic bool) {
	g.Store(g.get(p.base), descriptor, layout.BaseOffset)
	g.Store(g.get(p.elemBytes), descriptor, layout.ElemBytesOffset)
	g.Store(llvm.Word(layout.Header(p.typ, len(p.dims), attrs)), descriptor, layout.HeaderOffset)
	for i, d := range p.dims {
		to := dimOf(descriptor, i)
		g.Store(g.get(d.lower), descriptor, to.lower.offset)
		g.Store(g.get(d.extent), descriptor, to.extent.offset)
		g.Store(g.get(d.stride), descriptor, to.stride.offset)
	}
	if polymorphic {
		g.Store(g.dynamicType(p), descriptor, layout.DescriptorSize(len(p.dims), false))
	}
}

// describe returns a fresh descriptor of p.
func (g *gen) describe(p place, attrs ir.Attr, polymorphic bool) llvm.Value {
	if p.anyRank.IsSet() {
		return g.describeAnyRank(p, polymorphic)
	}
	descriptor := g.lasting(layout.DescriptorSize(len(p.dims), polymorphic), layout.Word)
	g.writeDescriptor(descriptor, p, attrs, polymorphic)
	return descriptor
}

func (g *gen) describeAnyRank(p place, polymorphic bool) llvm.Value {
	descriptor := g.lasting(layout.DescriptorSize(layout.MaxRank, true), layout.Word)
	bytes := g.Add(g.dimsBytes(g.rankIn(p.anyRank)), llvm.Word(layout.DimsOffset))
	g.Move(descriptor, p.anyRank, bytes)
	g.Store(g.get(p.base), descriptor, layout.BaseOffset)
	if polymorphic {
		g.Store(g.dynamicType(p), g.Offset(descriptor, bytes), 0)
	}
	return descriptor
}

// writeCell makes the pointer or allocatable v, whose cell is given, lead to p.
func (g *gen) writeCell(v *ir.Var, cell llvm.Value, p place) {
	if layout.IsBareCell(v) {
		g.Store(g.get(p.base), cell, 0)
		return
	}
	if !v.Type.Class && v.Type.Category == ir.Record {
		p.elemBytes = word(layout.Size(v.Type))
	}
	g.writeDescriptor(cell, g.settle(p), v.Attrs, v.Type.Class)
}

// noDescriptor stands in for that of an absent argument, so that reading it needs no branch.
func (g *gen) noDescriptor() llvm.Value {
	return g.constantData(&image{size: layout.DescriptorSize(layout.MaxRank, true)}, layout.Word)
}

func (g *gen) isPackedAnyRank(p place) llvm.Value {
	rank := g.rankIn(p.anyRank)
	return g.ChooseOne(g.Compare("eq", rank, llvm.Word(0)), func() llvm.Value { return llvm.Bool(true) }, func() llvm.Value {
		i, want := &llvm.Carried{First: llvm.Word(0)}, &llvm.Carried{First: g.get(p.elemBytes)}
		packed := &llvm.Carried{First: llvm.Bool(true)}
		g.Repeat("", func() llvm.Value {
			d := g.dimAt(p, i.Now)
			extent := g.get(d.extent)
			fits := g.Or(g.Compare("eq", g.get(d.stride), want.Now), g.Compare("eq", extent, llvm.Word(1)))
			g.Do("$ = and #, $", packed.Next, packed.Now, fits)
			g.Do("$ = mul #, $", want.Next, want.Now, extent)
			g.Do("$ = add #, 1", i.Next, i.Now)
			return g.Compare("eq", i.Next, rank)
		}, i, want, packed)
		return g.Or(packed.Next, g.Compare("eq", want.Next, llvm.Word(0)))
	})
}
