package codegen

import (
	"math"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/internal/source"
	"ferry/internal/threads/state"
)

const (
	// StackLimit is the most bytes that one variable takes on the stack, which on a worker thread is small.
	StackLimit = 32 << 10
	// SmallBuffer is the stack space that spares a short automatic array or temporary a call of malloc.
	SmallBuffer = 1 << 10
	// manyCleanups is the count in a scope past which none gets that space, since LLVM relates each choice to all before it.
	manyCleanups = 128
	// largeAllocation is the size from which the support library aligns storage for vectors and huge pages.
	largeAllocation = 2 << 10
	vectorAlign     = 64
)

func (g *gen) declare(v *ir.Var) { g.declareIn(v, nil) }

// declareIn uses room, unless that is nil, where it would use the heap.
func (g *gen) declareIn(v *ir.Var, room ir.Expr) {
	if v.IsStatic() {
		return
	}
	in, arrives := g.incoming[v]
	var b *binding
	switch {
	case v.Storage == ir.Dummy:
		b = g.declareDummy(v, in)
	case g.code.Shared[g.owner][v] || g.placedAt(v) != 0:
		b = g.declareForMany(v, room)
	case v.IsIndirect():
		b = g.declareCell(v, in.address)
	case arrives && g.owner.ReturnsCell():
		b = &binding{place: g.shaped(v, in)}
		b.base = known(g.roomForResult(v, in.address, g.totalBytes(b.place)))
		g.writeCell(g.owner.ResultCell(), in.address, b.place)
	case arrives:
		b = &binding{place: g.shaped(v, in)}
	default:
		b = &binding{place: g.shaped(v, in)}
		b.base = known(g.reserve(v, g.totalBytes(b.place), room))
		g.giveSomeValue(v, b.base.value)
	}
	b.depth = len(g.groups)
	g.bind(v, b)
	if v.Is(ir.Shared) && g.incoming != nil {
		g.share(v, b)
	}
}

// roomForResult takes the storage that the caller's cell leads to, if there is enough and not so much that keeping it would be a waste.
func (g *gen) roomForResult(v *ir.Var, cell, bytes llvm.Value) llvm.Value {
	allocate := func() llvm.Value { return g.allocateOrFail(v.At, bytes) }
	if g.gpu {
		return allocate()
	}
	room := g.described(g.owner.ResultCell(), v.Rank(), cell)
	base, offered := g.get(room.base), g.totalBytes(room)
	fits := g.And(g.Compare("ule", bytes, offered), g.Compare("ule", g.Sub(offered, bytes), llvm.Word(SmallBuffer)))
	if !g.ResultsInPlace {
		// A clause on the result would find the caller's variable present, and copy nothing.
		fits = g.And(fits, g.not(g.scalar(state.SeparateMemory(v.At))))
	}
	return g.ChooseOne(g.And(g.Compare("ne", base, llvm.Null), fits), func() llvm.Value { return base }, allocate)
}

// giveSomeValue keeps LLVM from deleting code that tests a scalar before setting it, as old programs do and get away with.
func (g *gen) giveSomeValue(v *ir.Var, address llvm.Value) {
	if g.Optimize && v.Rank() == 0 && v.Type.IsValue() && !v.Is(ir.Synthetic) {
		g.storeRegisters(llvm.Zero(g.memoryType(v.Type)), address)
	}
}

// declaredBytes is the size of an element of v, if its declaration or its hidden length gives one.
func (g *gen) declaredBytes(v *ir.Var, in incoming) (bytes lazy, ok bool) {
	switch {
	case hasFixedSize(v.Type):
		return word(layout.Size(v.Type)), true
	case v.Len != nil:
		return g.stringBytes(v.Type, g.index(v.Len)), true
	case in.length.IsSet():
		return known(g.Mul(in.length, llvm.Word(int64(v.Type.Kind)))), true
	}
	return word(0), false
}

// shaped evaluates the declared bounds and length of v.
func (g *gen) shaped(v *ir.Var, in incoming) place {
	p := place{typ: v.Type, base: known(in.address)}
	p.elemBytes, _ = g.declaredBytes(v, in)
	lowers, extents := g.bounds(v.Dims)
	g.packedDims(&p, lowers, extents)
	return p
}

func (g *gen) totalBytes(p place) llvm.Value {
	if len(p.dims) == 0 {
		return g.get(p.elemBytes)
	}
	last := p.dims[len(p.dims)-1]
	return g.Mul(g.get(last.stride), g.get(last.extent))
}

func (g *gen) declareCell(v *ir.Var, cell llvm.Value) *binding {
	if !cell.IsSet() {
		cell = g.Alloca(layout.CellSize(v), layout.Word)
	}
	g.Fill(cell, 0, llvm.Word(layout.CellSize(v)))
	b := g.bindCell(v, incoming{address: cell})
	if v == g.owner.Result && b.elemBytes.value.IsSet() {
		// The caller cannot work out the length, and gives a descriptor to hold it.
		g.Store(b.elemBytes.value, cell, layout.ElemBytesOffset)
	}
	return b
}

func (g *gen) bindCell(v *ir.Var, in incoming) *binding {
	b := &binding{cell: in.address}
	if !hasFixedSize(v.Type) {
		if bytes, ok := g.declaredBytes(v, in); ok {
			b.elemBytes = bytes
		}
	}
	return b
}

func (g *gen) declareDummy(v *ir.Var, in incoming) *binding {
	var present llvm.Value
	if v.Is(ir.Optional) {
		present = g.Compare("ne", in.address, llvm.Null)
		if v.IsIndirect() || takesDescriptor(g.owner, v) {
			in.address = g.Select(present, in.address, g.noDescriptor())
		}
	}
	var b *binding
	switch {
	case v.IsIndirect():
		b = g.bindCell(v, in)
	case takesDescriptor(g.owner, v):
		b = &binding{place: g.describedDummy(v, in.address)}
		if v.Form == ir.AssumedShape && !g.owner.Is(ir.BindC) {
			g.descriptors[b] = in.address
		}
	default:
		b = &binding{place: g.shaped(v, in)}
	}
	b.present = present
	return b
}

func (g *gen) describedDummy(v *ir.Var, descriptor llvm.Value) place {
	p := g.described(v, descriptorRank(v), descriptor)
	if bytes, ok := g.declaredBytes(v, incoming{}); ok {
		p.elemBytes = bytes
	}
	if v.Form == ir.AssumedShape {
		for i, d := range v.Dims {
			p.dims[i].lower = known(g.indexOr(d.Lower, 1))
		}
		return g.settle(p)
	}
	p = g.settle(p)
	lowers, extents := g.bounds(v.Dims)
	g.packedDims(&p, lowers, extents)
	return p
}

// reserve gives a local variable storage until the current scope ends.
func (g *gen) reserve(v *ir.Var, bytes llvm.Value, room ir.Expr) llvm.Value {
	align := layout.Align(v.Type)
	size, constant := bytes.Known()
	if constant && size >= 4*vectorAlign && g.Optimize {
		align = vectorAlign
	}
	switch {
	case constant && size <= StackLimit:
		return g.stackSpace(size, align)
	case constant && room != nil:
		return g.scalar(room)
	case constant || !g.Optimize || !g.gpu && len(g.scopes[len(g.scopes)-1].cleanups) > manyCleanups:
		address := g.allocateOrFail(v.At, bytes)
		g.onExit(func() { g.CallC("free", llvm.Void, address) })
		return address
	}
	buffer := g.stackSpace(SmallBuffer, 16)
	large := g.Compare("ugt", bytes, llvm.Word(SmallBuffer))
	if room != nil {
		return g.ChooseOne(large, func() llvm.Value { return g.scalar(room) }, func() llvm.Value { return buffer })
	}
	address := g.ChooseOne(large, func() llvm.Value { return g.allocateOrFail(v.At, bytes) }, func() llvm.Value { return buffer })
	g.onExit(func() { g.If(large, func() { g.CallC("free", llvm.Void, address) }, nil) })
	return address
}

// stackSpace lets LLVM overlap the larger temporaries of different statements.
func (g *gen) stackSpace(size, align int64) llvm.Value {
	address := g.Alloca(size, align)
	if g.Optimize && size >= SmallBuffer/4 && len(g.scopes) > 1 {
		g.Intrinsic("lifetime.start.p0", llvm.Void, llvm.Word(size), address)
		g.onExit(func() { g.Intrinsic("lifetime.end.p0", llvm.Void, llvm.Word(size), address) })
	}
	return address
}

// allocate returns storage that free accepts, or null. Even no bytes get an address.
// LLVM removes an allocation that is never used, as if it had succeeded, so it is not told of one that may be a probe for memory.
func (g *gen) allocate(bytes llvm.Value, mayProbe bool) llvm.Value {
	size, constant := bytes.Known()
	if constant && size >= 0 && size < largeAllocation {
		return g.CallC("malloc", llvm.Ptr, llvm.Word(max(size, 1)))
	}
	if g.gpu {
		address := g.CallC("malloc", llvm.Ptr, g.Max(bytes, llvm.Word(1)))
		if mayProbe { // LLVM knows malloc all the same, but a size that overflowed must fail.
			return g.Select(g.Compare("eq", bytes, llvm.Word(math.MaxInt64)), llvm.Null, address)
		}
		return address
	}
	args, kind := []llvm.Value{bytes}, `allockind("alloc,uninitialized") "alloc-family"="malloc"`
	if mayProbe {
		kind = ""
	}
	allocator := g.Declare("ferry_allocate", "noalias ptr", args, "nounwind willreturn memory(inaccessiblemem: readwrite) allocsize(0)")
	return g.Call(llvm.Ptr, allocator, args, kind)
}

func (g *gen) allocateOrFail(at source.Span, bytes llvm.Value) llvm.Value {
	address := g.allocate(bytes, false)
	g.If(g.Compare("eq", address, llvm.Null), func() {
		text := "out of memory: cannot allocate %d bytes"
		if g.gpu {
			text += "; FERRY_CUDA_HEAP_MB sets the size of the GPU's heap"
		}
		format := g.constant(ir.String(text))
		g.CallC("ferry_fail", llvm.Void, g.site(at), format, bytes, llvm.Word(0), llvm.Word(0))
		g.Unreachable()
	}, nil)
	return address
}
