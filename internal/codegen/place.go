package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// lazy is a value, or the descriptor field to load it from if it turns out to be needed.
type lazy struct {
	value  llvm.Value
	from   llvm.Value
	offset int64
}

func known(v llvm.Value) lazy { return lazy{value: v} }

func word(n int64) lazy { return known(llvm.Word(n)) }

func (g *gen) get(l lazy) llvm.Value {
	if l.from.IsSet() {
		return g.Emit(l.value.Type, "load #, ##", l.value.Type, g.Offset(l.from, llvm.Word(l.offset)), g.tag("descriptor"))
	}
	return l.value
}

// dim is one dimension of a place. Its stride is in bytes.
type dim struct{ lower, extent, stride lazy }

// place is where the data of a designator lies.
type place struct {
	typ       ir.Type
	base      lazy
	elemBytes lazy
	table     lazy // of a polymorphic object
	dims      []dim
	// anyRank is the descriptor of an assumed-rank object, which has no dims.
	anyRank llvm.Value
}

// lazies lists the parts of p, its base first.
func (p *place) lazies() []*lazy {
	all := []*lazy{&p.base, &p.elemBytes, &p.table}
	for i := range p.dims {
		all = append(all, &p.dims[i].lower, &p.dims[i].extent, &p.dims[i].stride)
	}
	return all
}

// settle loads what p has left in a descriptor, so that changing that descriptor does not change p.
func (g *gen) settle(p place) place {
	p.dims = slices.Clone(p.dims)
	for _, l := range p.lazies() {
		*l = known(g.get(*l))
	}
	return p
}

// scalarAt returns the place of a scalar whose size its type gives.
func scalarAt(t ir.Type, address llvm.Value) place {
	return place{typ: t, base: known(address), elemBytes: word(layout.Size(t))}
}

// packedDims gives p adjacent elements with the given bounds.
func (g *gen) packedDims(p *place, lowers, extents []llvm.Value) {
	p.dims = make([]dim, len(extents))
	var stride llvm.Value
	for i, extent := range extents {
		if i == 0 {
			stride = g.get(p.elemBytes)
		} else {
			stride = g.Mul(stride, extents[i-1])
		}
		p.dims[i] = dim{known(lowers[i]), known(extent), known(stride)}
	}
}

// bounds evaluates declared bounds. An assumed size is an extent of -1, as in a C descriptor.
func (g *gen) bounds(dims []ir.Dim) (lowers, extents []llvm.Value) {
	for _, d := range dims {
		lower, extent := g.indexOr(d.Lower, 1), llvm.Word(-1)
		if d.Upper != nil {
			extent = g.Max(g.Sub(g.index(d.Upper), g.Sub(lower, llvm.Word(1))), llvm.Word(0))
		}
		lowers, extents = append(lowers, lower), append(extents, extent)
	}
	return lowers, extents
}

// fixedAt returns the place of a variable or component whose bounds and length are constants.
func (g *gen) fixedAt(v *ir.Var, address llvm.Value) place {
	p := scalarAt(v.Type, address)
	if v.Rank() > 0 {
		lowers, extents := g.bounds(v.Dims)
		g.packedDims(&p, lowers, extents)
	}
	return p
}

// index evaluates an integer of any kind as 64 bits.
func (g *gen) index(e ir.Expr) llvm.Value {
	return g.resize(g.scalar(e), int64(e.Type().Kind), 8)
}

func (g *gen) indexOr(e ir.Expr, otherwise int64) llvm.Value {
	if e == nil {
		return llvm.Word(otherwise)
	}
	return g.index(e)
}

// length is that of a string at p.
func (g *gen) length(p place) llvm.Value {
	return g.Div(g.get(p.elemBytes), llvm.Word(int64(p.typ.Kind)))
}

func (g *gen) stringBytes(t ir.Type, length llvm.Value) lazy {
	return known(g.Mul(g.Max(length, llvm.Word(0)), llvm.Word(int64(t.Kind))))
}

// locate finds the storage of a designator or a constant. Any other value is stored in a temporary.
func (g *gen) locate(e ir.Expr) place {
	switch e := e.(type) {
	case *ir.VarRef:
		return g.data(e.Var, g.binding(e.Var))
	case *ir.Component:
		outer := g.locate(e.Base)
		p := g.field(outer, e)
		if e.Base.Rank() > 0 {
			p.dims = outer.dims
		}
		return p
	case *ir.Index:
		return g.subscripted(e)
	case *ir.Substring:
		return g.substring(e)
	case *ir.Deref:
		p := scalarAt(e.Type(), g.scalar(e.Address))
		if e.Len != nil {
			p.elemBytes = g.stringBytes(p.typ, g.index(e.Len))
		}
		return p
	case *ir.Part:
		p := g.locate(e.Base)
		p.typ, p.elemBytes = e.Type(), word(layout.Size(e.Type()))
		if e.Imaginary {
			p.base = known(g.Offset(g.get(p.base), p.elemBytes.value))
		}
		return p
	case *ir.CharConst, *ir.ArrayConst, *ir.RecordValue:
		return g.constantPlace(e)
	default:
		return g.spill(e.Type(), g.passedOn(e, nil))
	}
}

func (g *gen) spill(t ir.Type, v llvm.Value) place {
	p := scalarAt(t, g.Alloca(layout.Size(t), layout.Align(t)))
	g.store(t, v, p.base.value, access{})
	return p
}

func (g *gen) constantPlace(e ir.Expr) place {
	p := scalarAt(e.Type(), g.constant(e))
	var lowers, extents []llvm.Value
	for _, n := range e.Shape() {
		lowers, extents = append(lowers, llvm.Word(1)), append(extents, llvm.Word(n))
	}
	g.packedDims(&p, lowers, extents)
	return p
}

func (g *gen) fieldAddress(outer place, e *ir.Component) llvm.Value {
	return g.Offset(g.get(outer.base), llvm.Word(layout.OffsetOf(e.Base.Type().Record, e.Field)))
}

// field locates a component within the first element of outer.
func (g *gen) field(outer place, e *ir.Component) place {
	if e.Field.IsIndirect() {
		return g.throughCell(e.Field, g.fieldAddress(outer, e))
	}
	return g.fixedAt(e.Field, g.fieldAddress(outer, e))
}

// subscripted locates an element or a section, whose lower bounds are those of its triplets.
func (g *gen) subscripted(e *ir.Index) place {
	var array place
	var kept []dim
	if part, ok := e.Base.(*ir.Component); ok && part.Base.Rank() > 0 {
		outer := g.locate(part.Base)
		array, kept = g.field(outer, part), outer.dims
	} else {
		array = g.locate(e.Base)
	}
	if g.rebases && e.Rank() == 0 {
		return g.rebased(e, array)
	}
	offset, moving := llvm.Word(0), llvm.Word(0)
	leading := max(slices.IndexFunc(e.Subs, func(sub ir.Subscript) bool { return !ir.IsConstant(sub.Index) }), 0)
	for i, sub := range e.Subs {
		d := array.dims[i]
		if i == leading && e.Rank() == 0 && g.Optimize && !g.gpu && pastLowerBound(sub.Index, e.Base, i) == nil {
			small, rest := g.splitSubscript(sub.Index, d)
			offset, moving = g.Add(offset, small), rest
			continue
		}
		if position := pastLowerBound(sub.Index, e.Base, i); position != nil {
			offset = g.Add(offset, g.Mul(g.index(position), g.get(d.stride)))
			continue
		}
		lower, stride := g.get(d.lower), g.get(d.stride)
		first := lower
		if sub.Index != nil {
			first = g.index(sub.Index)
		} else {
			if sub.From != nil {
				first = g.index(sub.From)
			}
			step := g.indexOr(sub.Step, 1)
			kept = append(kept, dim{known(first), g.tripletExtent(sub, d, first, step), known(g.Mul(stride, step))})
		}
		if first != lower {
			offset = g.Add(offset, g.Mul(g.Sub(first, lower), stride))
		}
	}
	array.base, array.dims = known(g.OffsetTwice(g.get(array.base), offset, moving)), kept
	return array
}

// rebased takes the lower bounds from the array's address, and not from each subscript.
// LLVM would do the subtractions for several lanes in a vector, and then take that apart.
func (g *gen) rebased(e *ir.Index, array place) place {
	address := g.get(array.base)
	step := func(count llvm.Value, d dim) {
		address = g.Emit(llvm.Ptr, "getelementptr i8, #, #", address, g.Mul(count, g.get(d.stride)))
	}
	for _, d := range array.dims {
		step(g.Sub(llvm.Word(0), g.get(d.lower)), d)
	}
	for i, sub := range e.Subs {
		step(g.index(sub.Index), array.dims[i])
	}
	array.base, array.dims = known(address), nil
	return array
}

// splitSubscript divides the offset that a subscript gives into a small part and the rest. LLVM would split a sum
// that has a constant in it, and so forget that the address cannot wrap, which it must know to vectorize with a stride.
func (g *gen) splitSubscript(index ir.Expr, d dim) (small, rest llvm.Value) {
	const few = 64
	lower, stride := g.get(d.lower), g.get(d.stride)
	term, shift := ir.SplitOffset(index)
	if term == nil || max(shift, -shift) > few || g.WrapIntegers {
		return g.Mul(g.Sub(g.wideSum(index), lower), stride), llvm.Word(0)
	}
	if n, constant := lower.Known(); constant && max(n, -n) <= few {
		shift, lower = shift-n, llvm.Word(0)
	}
	return g.Mul(llvm.Word(shift), stride), g.Mul(g.Sub(g.wideSum(term), lower), stride)
}

// wideSum is index, with the terms of a sum like i + (j - 1)*n added in 64 bits. LLVM would regroup
// them in 32, and then test before each loop whether they wrap. What is looked up stays narrow for its gather.
func (g *gen) wideSum(e ir.Expr) llvm.Value {
	isElement := func(e ir.Expr) bool { _, ok := e.(*ir.Index); return ok }
	if e.Type().Kind != 4 || g.WrapIntegers || g.TrapIntegers || ir.Contains(e, isElement) {
		return g.index(e)
	}
	var widened func(ir.Expr) llvm.Value
	widened = func(e ir.Expr) llvm.Value {
		switch op, _ := e.(*ir.Operation); {
		case op != nil && op.Op == ir.Paren:
			return widened(op.Args[0])
		case op != nil && (op.Op == ir.Add || op.Op == ir.Sub):
			left := widened(op.Args[0])
			return g.binary(op.Op, ir.Int64, left, widened(op.Args[1]), "")
		}
		return g.index(e)
	}
	return widened(e)
}

// pastLowerBound returns n if index is n + the array's lower bound, which then need not be loaded.
func pastLowerBound(index, array ir.Expr, d int) ir.Expr {
	if sum, ok := index.(*ir.Operation); ok && sum.Op == ir.Add {
		if q, ok := sum.Args[1].(*ir.Query); ok && q.What == ir.LowerOf && ir.IsInt(q.Dim, int64(d+1)) && ir.SameExpr(q.Object, array) {
			return sum.Args[0]
		}
	}
	return nil
}

func (g *gen) tripletExtent(sub ir.Subscript, d dim, first, step llvm.Value) lazy {
	if sub.From == nil && sub.To == nil && step.Is(1) {
		return d.extent
	}
	var last llvm.Value
	if sub.To != nil {
		last = g.index(sub.To)
	} else {
		last = g.Add(g.get(d.lower), g.Sub(g.get(d.extent), llvm.Word(1)))
	}
	return known(g.Max(g.Div(g.Add(g.Sub(last, first), step), step), llvm.Word(0)))
}

func (g *gen) substring(e *ir.Substring) place {
	p := g.locate(e.Base)
	skipped := g.Sub(g.indexOr(e.From, 1), llvm.Word(1))
	var length llvm.Value
	switch {
	case e.Type().Len != ir.Unknown:
		length = llvm.Word(e.Type().Len)
	case e.To != nil:
		length = g.Sub(g.index(e.To), skipped)
	default:
		length = g.Sub(g.length(p), skipped)
	}
	p.typ, p.elemBytes = e.Type(), g.stringBytes(p.typ, length)
	p.base = known(g.Offset(g.get(p.base), g.Mul(skipped, llvm.Word(int64(p.typ.Kind)))))
	return p
}

// bounded locates e with the lower bounds that an associate name or a pointer would get from it.
func (g *gen) bounded(e ir.Expr) place {
	p := g.locate(e)
	if !ir.IsWholeArray(e) {
		p = p.withLowers(1)
	}
	return p
}

func (p place) withLowers(lower int64) place {
	p.dims = slices.Clone(p.dims)
	for i := range p.dims {
		p.dims[i].lower = word(lower)
	}
	return p
}

// dynamicType is the table of the type that the object at p has.
func (g *gen) dynamicType(p place) llvm.Value {
	if p.table.value.IsSet() {
		return g.get(p.table)
	}
	return g.typeOf(p.typ)
}

// isPacked reports whether the elements at p are adjacent.
func (g *gen) isPacked(p place) llvm.Value {
	if p.anyRank.IsSet() {
		return g.isPackedAnyRank(p)
	}
	packed, empty, want := llvm.Bool(true), llvm.Bool(false), g.get(p.elemBytes)
	for _, d := range p.dims {
		extent := g.get(d.extent)
		packed = g.And(packed, g.Or(g.Compare("eq", g.get(d.stride), want), g.Compare("eq", extent, llvm.Word(1))))
		empty = g.Or(empty, g.Compare("eq", extent, llvm.Word(0)))
		want = g.Mul(want, extent)
	}
	return g.Or(packed, empty)
}
