package codegen

import (
	"unsafe"

	"ferry/internal/diag"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// gpuInstructions lists the math functions that a GPU needs no library for.
var gpuInstructions = map[string]bool{
	"sqrt": true, "fabs": true, "copysign": true, "floor": true, "ceil": true, "trunc": true, "rint": true, "nearbyint": true, "fma": true,
}

// EmitGPU returns the definitions of a GPU's forms of the procedures of u, and of the kernels. They use
// no numbered metadata, so that the link step can pick the ones it needs from many files and join their text.
func EmitGPU(u *ir.Unit, code *ir.GPUCode, set *source.Set, opts Options, log *diag.Log) []byte {
	out := newUnit(u, llvm.NewPart(opts.GPUUnit), set, opts, log)
	out.gpu, out.code = true, *code
	out.procs(nil)
	for _, out.kernel = range code.Kernels {
		out.emitKernel()
	}
	out.defineAreas()
	return out.Text()
}

func (u *unit) emitKernel() {
	k := u.kernel
	g := u.newGen(k.Proc, k.Name, k.At)
	g.params = g.Param(llvm.Ptr, "byval("+gpuname.Params(k.Construct)+") align 8")
	g.CallC(gpuname.BorrowPrefix+k.Construct, llvm.Void, g.params)
	g.inScope(k.Body, func() {
		for _, p := range k.Params {
			if p.Ambient {
				// Every thread stores the same words, so none has to wait for another.
				facts, bytes := g.ambientFacts(p.Var)
				for offset := int64(0); offset < bytes; offset += layout.Word {
					g.Store(g.Load(llvm.I64, g.params, p.Offset+offset), facts, offset)
				}
			} else {
				g.bind(p.Var, g.receiveParam(p, g.params))
			}
		}
		g.stmts(k.Body)
	})
	g.End("ret void")
	g.define("ptx_kernel", llvm.Void, llvm.Global(k.LinkName), g.Format(`"nvvm.maxntid"="#"`, k.Threads))
}

// globalAddress loads an address that is known to be in the GPU's main memory, which LLVM has faster instructions for.
func (g *gen) globalAddress(from llvm.Value, offset int64) llvm.Value {
	return g.Cast("addrspacecast", g.Load("ptr addrspace(1)", from, offset), llvm.Ptr)
}

func (g *gen) receiveParam(param ir.KernelParam, block llvm.Value) *binding {
	v, offset := param.Var, param.Offset
	told := map[ir.Fact]llvm.Value{}
	for _, fact := range param.Facts() {
		switch {
		case fact.What == ir.AddressOf && v.Type.Category != ir.Procedure:
			told[fact] = g.globalAddress(block, offset)
		case fact.What.Type() == ir.Pointer:
			told[fact] = g.Load(llvm.Ptr, block, offset)
		default:
			told[fact] = g.Load(llvm.I64, block, offset)
		}
		offset += layout.Word
	}
	b := &binding{place: g.toldPlace(v, told)}
	rest := func(size, align int64) llvm.Value {
		own := g.Alloca(size, max(align, layout.Word))
		g.Move(own, g.Offset(block, llvm.Word(offset)), llvm.Word(size))
		return own
	}
	if param.Inline {
		b.base = known(rest(layout.SizeOf(v), layout.AlignOf(v)))
	} else if v.Form == ir.AssumedRank {
		b.anyRank = rest(layout.DescriptorSize(layout.MaxRank, true), layout.Word)
	}
	if v.IsIndirect() && v.Form == ir.AssumedRank {
		b = &binding{cell: b.anyRank}
	} else if v.IsIndirect() {
		data := b.place
		b = &binding{cell: g.Alloca(layout.CellSize(v), layout.Word)}
		g.writeCell(v, b.cell, data)
		if layout.IsBareCell(v) && !hasFixedSize(v.Type) {
			b.elemBytes = data.elemBytes
		}
	}
	if present, ok := told[ir.Fact{What: ir.IsPresent}]; ok {
		b.present = g.Compare("ne", present, llvm.Word(0))
	}
	return b
}

func (u *unit) ambientFacts(v *ir.Var) (address llvm.Value, bytes int64) {
	bytes = int64(len(ir.KernelParam{Var: v}.Facts())) * layout.Word
	if v.Form == ir.AssumedRank {
		bytes += layout.DescriptorSize(layout.MaxRank, true)
	}
	return u.blockMemory(llvm.Global(u.code.Ambient[v]), bytes), bytes
}

func (g *gen) bindAmbient(v *ir.Var) *binding {
	facts, _ := g.ambientFacts(v)
	return g.receiveParam(ir.KernelParam{Var: v}, facts)
}

// isReadOnly reports whether a load of e may go through the GPU's cache for data that does not change.
func (g *gen) isReadOnly(e ir.Expr) bool {
	if g.kernel == nil || !g.kernel.ReadOnly[ir.Root(e)] {
		return false
	}
	for ; ir.Parent(e) != nil; e = ir.Parent(e) {
		if ir.IsCell(e) {
			return false
		}
	}
	return true
}

// toldPlace completes what the host has told of v with what its declaration says.
func (g *gen) toldPlace(v *ir.Var, told map[ir.Fact]llvm.Value) place {
	fact := func(what ir.Question, d int, otherwise llvm.Value) lazy {
		if value, ok := told[ir.Fact{What: what, Dim: d}]; ok {
			return known(value)
		}
		return known(otherwise)
	}
	p := place{typ: v.Type, base: fact(ir.AddressOf, 0, llvm.Null), table: fact(ir.TypeTableOf, 0, llvm.Value{})}
	p.elemBytes = fact(ir.ElemBytesOf, 0, llvm.Word(layout.Size(v.Type)))
	packed := p.elemBytes.value
	for d, extent := range v.Shape() {
		lower, _ := v.Dims[d].ConstantLower()
		p.dims = append(p.dims, dim{fact(ir.LowerOf, d, llvm.Word(lower)), fact(ir.ExtentOf, d, llvm.Word(extent)), fact(ir.StrideOf, d, packed)})
		packed = g.Mul(packed, p.dims[d].extent.value)
	}
	return p
}

func (g *gen) placedAt(v *ir.Var) int64 {
	if g.kernel == nil {
		return 0
	}
	return g.kernel.Placed[v]
}

// declareForMany gives storage to a variable that threads share.
func (g *gen) declareForMany(v *ir.Var, room ir.Expr) *binding {
	var b *binding
	bytes := llvm.Word(layout.SizeOf(v))
	if !v.IsIndirect() {
		b = &binding{place: g.shaped(v, incoming{})}
		bytes = g.totalBytes(b.place)
	}
	var address llvm.Value
	if offset := g.placedAt(v); offset != 0 {
		address = g.globalAddress(g.params, offset)
	} else {
		address = g.reserveForBlock(v, bytes, room)
	}
	if v.IsIndirect() {
		return g.bindCell(v, incoming{address: address})
	}
	b.base = known(address)
	return b
}

// reserveForBlock is reserve for all the threads of a block together.
func (g *gen) reserveForBlock(v *ir.Var, bytes llvm.Value, room ir.Expr) llvm.Value {
	if size, constant := bytes.Known(); constant && (size <= gpuname.MaxSharedBytes || g.code.Resident[v]) {
		return g.blockMemory(g.Unique(v.Name), size)
	}
	if room != nil {
		return g.scalar(room)
	}
	slot := g.blockMemory(g.Unique(v.Name), layout.Word)
	byFirstThread := func(emit func()) {
		g.CallC(gpuname.Barrier, llvm.Void)
		g.If(g.Compare("eq", g.threadIndex(), llvm.Int(llvm.I32, 0)), emit, nil)
		g.CallC(gpuname.Barrier, llvm.Void)
	}
	byFirstThread(func() { g.Store(g.allocateOrFail(v.At, bytes), slot, 0) })
	address := g.Load(llvm.Ptr, slot, 0)
	g.onExit(func() { byFirstThread(func() { g.CallC("free", llvm.Void, address) }) })
	return address
}

func (g *gen) threadIndex() llvm.Value { return g.CallC("ferry_gpu_thread", llvm.I32) }

func (u *unit) blockMemory(symbol llvm.Value, bytes int64) llvm.Value {
	if u.Claim(symbol) {
		u.Line("$ = internal addrspace(3) global # undef, align 16", symbol, llvm.Bytes(max(bytes, 1)))
	}
	return inSpace(symbol, "3")
}

func inSpace(symbol llvm.Value, space string) llvm.Value {
	return llvm.Value{Type: llvm.Ptr, Name: "addrspacecast (ptr addrspace(" + space + ") " + symbol.Name + " to ptr)"}
}

// gpuAddress is where GPU code finds a static variable.
func (g *gen) gpuAddress(v *ir.Var) llvm.Value {
	switch size := layout.SizeOf(v); {
	case v.Is(ir.OnDevice):
		return g.globalAddress(inSpace(llvm.Global(gpuname.Copy(v, g.GPUUnit)), "1"), 0)
	case v.Is(ir.ThreadLocal):
		copies := g.blockMemory(llvm.Global(v.LinkName), size*gpuname.MaxThreads)
		return g.Offset(copies, g.Mul(g.Cast("zext", g.threadIndex(), llvm.I64), llvm.Word(size)))
	}
	return g.hostAddress(v)
}

// typeOf returns what stands for t in a descriptor. On a GPU too that is the address of the host's table.
func (g *gen) typeOf(t ir.Type) llvm.Value {
	if g.gpu {
		return g.Load(llvm.Ptr, g.table(t), 0)
	}
	return g.table(t)
}

// entryOf returns the value of a pointer to p. On a GPU too that is the host's address, so pointers can be copied either way.
func (g *gen) entryOf(p *ir.Proc) llvm.Value {
	symbol := g.pointedAt(p)
	if g.gpu {
		return g.Load(llvm.Ptr, inSpace(llvm.Global(gpuname.Entry(p)), "1"), 0)
	}
	return symbol
}

// pointedAt returns the address of a procedure that a GPU may meet a pointer to.
func (u *unit) pointedAt(p *ir.Proc) llvm.Value {
	symbol := u.procSymbol(p)
	if !u.gpu && u.Claim(llvm.Global(gpuname.Entry(p))) {
		u.tellGPU(gpuname.Entry(p), abi.SymbolAddress, symbol)
	}
	return symbol
}

// indirectCallee returns the code to run for a call that names no procedure.
func (g *gen) indirectCallee(e *ir.Call) llvm.Value {
	callee := g.scalar(e.Callee)
	if _, bound := e.Callee.(*ir.Dispatch); bound || !g.gpu {
		return callee
	}
	callee = g.CallC(gpuname.CalleePrefix+gpuname.Signature(e.Iface(), e.Args), llvm.Ptr, g.openClosure(callee))
	g.If(g.Compare("eq", callee, llvm.Null), func() {
		g.stmts([]ir.Stmt{ir.Fail(e.At, "this call leads to no procedure with GPU code and these arguments")})
	}, nil)
	return callee
}

// inDoublePrecision computes a complex function in the one kind that the GPU's library has.
func (g *gen) inDoublePrecision(name string, t, result ir.Type, args []llvm.Value) llvm.Value {
	double, doubleResult := t, result
	double.Kind, doubleResult.Kind = 8, 8
	for i := range args {
		args[i] = g.convert(args[i], t, double)
	}
	return g.convert(g.mathFunction(name, double, doubleResult, args...), doubleResult, result)
}

func (m machine) calleeName(p *ir.Proc) string {
	if m.gpu {
		return gpuname.Callee(p)
	}
	return p.LinkName
}

// tellGPU has the runtime set a variable of the GPU's code from an address of the host's.
func (u *unit) tellGPU(name string, kind abi.SymbolKind, host llvm.Value) {
	if u.GPUUnit == "" {
		return
	}
	var symbol abi.Symbol
	list := &u.gpuSymbols
	start := list.size
	list.size += int64(unsafe.Sizeof(symbol))
	list.point(start+int64(unsafe.Offsetof(symbol.Name)), u.constant(ir.String(name)))
	list.putWord(start+int64(unsafe.Offsetof(symbol.Kind)), int64(kind))
	list.point(start+int64(unsafe.Offsetof(symbol.Host)), host)
}

func (u *unit) listGPUSymbols() {
	if u.gpuSymbols.size > 0 {
		symbol := u.Unique("gpu_symbols")
		u.Line("$ = private global #, section #, align 8", symbol, u.gpuSymbols.value(), llvm.Quote(gpuname.SymbolSection))
		u.Line(`@llvm.used = appending global [1 x ptr] [#], section "llvm.metadata"`, symbol)
	}
}
