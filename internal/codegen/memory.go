package codegen

import (
	"math"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// access is what LLVM is told about a load or a store.
type access struct{ volatile, suffix string }

func (g *gen) accessTo(e ir.Expr) access {
	var how access
	root := ir.Root(e)
	if root == nil {
		return how
	}
	if root.Is(ir.Volatile) {
		how.volatile = "volatile "
	}
	// COMMON and EQUIVALENCE may misalign a variable. LLVM merges no accesses whose alignments differ.
	if root.Storage == ir.InArea && root.Offset%layout.Align(e.Type()) != 0 || g.apart[e] {
		how.suffix = ", align 1"
	}
	if g.isReadOnly(e) {
		how.suffix += ", !invariant.load !{}"
	}
	if len(g.groups) > 0 && ir.IsElement(e) {
		if depth := g.depthOf(e); depth < len(g.groups) {
			how.suffix += ", !llvm.access.group " + g.Node("!{#}", strings.Join(g.groups[depth:], ", "))
		}
	}
	return how
}

// storeTo is accessTo for a store of a value.
func (g *gen) storeTo(e ir.Expr) access {
	how := g.accessTo(e)
	if element, ok := e.(*ir.Index); ok && e.Type().Kind >= 4 && ir.Named(element.Base) != nil && ir.Named(element.Base).Is(ir.Allocatable) {
		how.suffix += g.tag("allocated numbers")
	}
	return how
}

// tag returns the suffix that tells an access from those with another tag. Only what no program can overlay has one.
func (g *gen) tag(name string) string {
	if !g.Optimize || g.gpu {
		return ""
	}
	kind := g.Node(`!{!"#", #, i64 0}`, name, g.Node(`!{!"ferry"}`))
	return ", !tbaa " + g.Node("!{#, #, i64 0}", kind, kind)
}

func (g *gen) load(t ir.Type, address llvm.Value, how access) llvm.Value {
	if t.Category == ir.Complex {
		second := g.Offset(address, llvm.Word(layout.Size(t.Part())))
		return g.Pair(g.load(t.Part(), address, how), g.load(t.Part(), second, how))
	}
	stored := g.memoryType(t)
	return g.fromMemory(t, g.Emit(stored, "load ##, ##", how.volatile, stored, address, how.suffix))
}

func (g *gen) store(t ir.Type, v, address llvm.Value, how access) {
	if t.Category == ir.Complex {
		re, im := g.parts(t, v)
		g.store(t.Part(), re, address, how)
		g.store(t.Part(), im, g.Offset(address, llvm.Word(layout.Size(t.Part()))), how)
		return
	}
	g.Do("store ##, ##", how.volatile, g.toMemory(t, v), address, how.suffix)
}

// A logical is one bit in registers, and an integer of its kind in memory and across calls.
func (g *gen) fromMemory(t ir.Type, v llvm.Value) llvm.Value {
	if t.Category == ir.Logical {
		return g.Compare("ne", v, llvm.Int(v.Type, 0))
	}
	return v
}

func (g *gen) toMemory(t ir.Type, v llvm.Value) llvm.Value {
	if t.Category == ir.Logical {
		return g.Cast("zext", v, g.memoryType(t))
	}
	return v
}

// manyPadTests bounds the comparisons of lengths in a function, since LLVM relates each to all before it.
const manyPadTests = 64

func (g *gen) assign(s *ir.Assign) {
	t := s.To.Type()
	if t.Category == ir.Logical && ir.IsDesignator(s.From) && t.Same(s.From.Type()) {
		// Old programs keep other bits than a truth value in a logical.
		t.Category = ir.Integer
		g.store(t, g.pinned(g.load(t, g.address(s.From), g.accessTo(s.From))), g.address(s.To), g.accessTo(s.To))
		return
	}
	if t.IsValue() {
		value := g.passedOn(s.From, s.To)
		g.store(t, value, g.get(g.locate(s.To).base), g.storeTo(s.To))
		return
	}
	from, to := g.locate(s.From), g.locate(s.To)
	room := g.get(to.elemBytes)
	if t.Category != ir.Character {
		if !t.Class || s.From.Type().Class {
			g.copy(t, g.get(to.base), g.get(from.base), room)
		} else {
			g.Move(g.get(to.base), g.get(from.base), g.get(from.elemBytes))
		}
		return
	}
	address, source, have := g.get(to.base), g.get(from.base), g.get(from.elemBytes)
	_, fixedRoom := room.Known()
	if text, ok := s.From.(*ir.CharConst); ok && !fixedRoom && t.Kind == 1 {
		have = llvm.Word(int64(len(strings.TrimRight(text.Value, " "))))
	}
	switch _, fixedValue := have.Known(); {
	case have.Is(0):
		g.moveAndPad(t, address, source, have, room)
	case fixedRoom && fixedValue || !g.Optimize || g.gpu || g.padTests > manyPadTests:
		g.moveAndPad(t, address, source, g.Min(room, have), room)
	case fixedValue:
		// A move of a known length needs no call.
		g.padTests++
		g.If(g.Compare("sle", have, room), func() { g.moveAndPad(t, address, source, have, room) }, func() { g.Move(address, source, room) })
	default:
		// Such lengths often agree.
		g.padTests++
		g.If(g.Compare("sle", room, have), func() { g.Move(address, source, room) }, func() {
			g.Call(llvm.Void, g.paddingFunction(t), []llvm.Value{address, source, have, room}, "")
		})
	}
}

// paddingFunction is moveAndPad out of line, so that its caller need keep nothing in registers across the move.
func (u *unit) paddingFunction(t ir.Type) llvm.Value {
	symbol := llvm.Global(u.Format("ferry.pad.#", int(t.Kind)))
	if u.Claim(symbol) {
		g := u.newHelper()
		g.moveAndPad(t, g.Param(llvm.Ptr, ""), g.Param(llvm.Ptr, ""), g.Param(llvm.I64, ""), g.Param(llvm.I64, ""))
		g.End("ret void")
		g.define("internal", llvm.Void, symbol, "noinline")
	}
	return symbol
}

func (g *gen) moveAndPad(t ir.Type, to, from, used, room llvm.Value) {
	g.copy(t, to, from, used)
	address, bytes := g.Offset(to, used), g.Sub(room, used)
	if t.Kind == 1 {
		g.Fill(address, ' ', bytes)
	} else if !bytes.Is(0) {
		g.CallC("wmemset", llvm.Ptr, address, llvm.Int(llvm.I32, ' '), g.Div(bytes, llvm.Word(int64(t.Kind))))
	}
}

func (g *gen) pointAt(s *ir.PointAt) {
	v := ir.Named(s.Pointer)
	if _, null := s.Target.(*ir.Null); null || v.Type.Category == ir.Procedure {
		target, cell := g.scalar(s.Target), g.cell(s.Pointer)
		g.Store(target, cell, layout.BaseOffset)
		if v.Is(ir.DeferredLen) {
			// Programs read a string that they never set, and gfortran gives them an empty one.
			g.Store(llvm.Word(0), cell, layout.ElemBytesOffset)
		}
		return
	}
	p := g.bounded(s.Target)
	if len(s.Bounds) > 0 {
		p = g.remapped(p, s.Bounds)
	}
	g.writeCell(v, g.cell(s.Pointer), p)
}

// remapped gives p new lower bounds, or lays new dimensions over its elements.
func (g *gen) remapped(p place, bounds []ir.Dim) place {
	lowers, extents := g.bounds(bounds)
	if bounds[0].Upper == nil {
		p = p.withLowers(1)
		for i := range p.dims {
			p.dims[i].lower = known(lowers[i])
		}
		return p
	}
	elemBytes := p.elemBytes
	if len(p.dims) == 1 {
		p.elemBytes = p.dims[0].stride
	}
	g.packedDims(&p, lowers, extents)
	p.elemBytes = elemBytes
	return p
}

// noMemory is the status of a failed allocation, as gfortran gives it.
const noMemory = 5020

func (g *gen) allocateStmt(s *ir.Allocate) {
	v, cell := ir.Named(s.Object), g.cell(s.Object)
	p := g.allocatedElement(s, v)
	lowers, extents := g.bounds(s.Bounds)
	bytes := g.checkedProduct(g.get(p.elemBytes), extents)
	g.packedDims(&p, lowers, extents)
	if s.Stat == nil {
		p.base = known(g.allocateOrFail(s.At, bytes))
	} else {
		p.base = known(g.allocate(bytes, true))
		t := s.Stat.Type()
		status := g.Select(g.Compare("eq", p.base.value, llvm.Null), llvm.Word(noMemory), llvm.Word(0))
		g.store(t, g.resize(status, 8, int64(t.Kind)), g.get(g.locate(s.Stat).base), access{})
	}
	g.writeCell(v, cell, p)
}

// allocatedElement works out the type and size of one element of a new allocation.
func (g *gen) allocatedElement(s *ir.Allocate, v *ir.Var) place {
	t := v.Type
	if t.Class && s.Of.Category != ir.NoType {
		t = s.Of
	} else if t.Class && s.Mold != nil {
		mold := g.locate(s.Mold)
		return place{typ: mold.typ, elemBytes: mold.elemBytes, table: mold.table}
	}
	t.Class = false
	p := scalarAt(t, llvm.Null)
	switch {
	case s.Len != nil:
		p.elemBytes = g.stringBytes(t, g.index(s.Len))
	case t.Category == ir.Character && s.Of.Category == ir.Character && s.Of.Len != ir.Unknown:
		p.elemBytes = word(layout.Size(s.Of))
	case !hasFixedSize(t):
		p.elemBytes = g.locate(s.Object).elemBytes
	}
	return p
}

// checkedProduct multiplies sizes. One that overflows becomes the greatest, which no allocation satisfies.
func (g *gen) checkedProduct(product llvm.Value, factors []llvm.Value) llvm.Value {
	const small = 1 << 31
	for _, factor := range factors {
		x, xKnown := product.Known()
		y, yKnown := factor.Known()
		if xKnown && yKnown && x < small && y < small {
			product = llvm.Word(x * y)
			continue
		}
		pair := g.Intrinsic("smul.with.overflow.i64", "{i64, i1}", product, factor)
		product = g.Select(g.Extract(llvm.I1, pair, 1), llvm.Word(math.MaxInt64), g.Extract(llvm.I64, pair, 0))
	}
	return product
}

func (g *gen) deallocate(s *ir.Deallocate) {
	cell := g.cell(s.Object)
	g.CallC("free", llvm.Void, g.Load(llvm.Ptr, cell, layout.BaseOffset))
	g.Store(llvm.Null, cell, layout.BaseOffset)
}
