package codegen

import (
	"unsafe"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/runtime/abi"
)

// A type's table is an abi.Type, then its helpers, then its bindings.
const (
	parentOffset   = int64(unsafe.Offsetof(abi.Type{}.Parent))
	bindingsOffset = int64(unsafe.Sizeof(abi.Type{})) + int64(ir.NumHelpers)*layout.Word
)

func tableName(t ir.Type) string {
	if t.Category == ir.Record {
		return "ferry.type." + t.Record.ID
	}
	t.Class, t.Len = false, ir.Unknown
	return "ferry.type." + t.String()
}

// table returns the address of t's table. Each file that needs one defines it, and the linker keeps one.
func (u *unit) table(t ir.Type) llvm.Value {
	t.Class = false
	if u.gpu {
		return inSpace(llvm.Global(gpuname.Type(t)), "1")
	}
	symbol := llvm.Global(tableName(t))
	if !u.Claim(symbol) {
		return symbol
	}
	u.tellGPU(gpuname.Type(t), abi.SymbolAddress, symbol)
	var header abi.Type
	im := &image{size: bindingsOffset}
	name := t.String()
	if t.Category == ir.Record {
		name = t.Record.Name
		u.drawRecordTable(im, t.Record)
	} else {
		for h := range ir.NumHelpers {
			im.point(bindingsOffset+int64(h.Slot())*layout.Word, u.doNothing())
		}
	}
	im.putWord(int64(unsafe.Offsetof(header.Size)), max(layout.Size(t), 0))
	im.point(int64(unsafe.Offsetof(header.Name)), u.constant(ir.String(name)))
	u.Line("$ = linkonce_odr constant #, align 8", symbol, im.value())
	return symbol
}

func (u *unit) drawRecordTable(im *image, r *ir.RecordType) {
	var header abi.Type
	if r.Parent != nil {
		im.point(parentOffset, u.table(ir.RecordOf(r.Parent)))
	}
	var components image
	u.drawComponents(&components, r, 0)
	if components.size > 0 {
		im.putWord(int64(unsafe.Offsetof(header.NumComponents)), components.size/int64(unsafe.Sizeof(abi.Component{})))
		im.point(int64(unsafe.Offsetof(header.Components)), u.constantData(&components, layout.Word))
	}
	im.size += int64(len(r.Bindings)) * layout.Word
	for h, helper := range u.tables[tableName(ir.RecordOf(r))].Helpers {
		entry := u.doNothing()
		if helper != nil {
			entry = u.procSymbol(helper)
		}
		im.point(bindingsOffset+int64(ir.Helper(h).Slot())*layout.Word, entry)
	}
	for slot, b := range r.Bindings {
		if !b.Deferred {
			im.point(bindingsOffset+int64(slot)*layout.Word, u.procSymbol(b.Proc))
		}
	}
}

func isDataCell(f *ir.Var) bool { return f.IsIndirect() && f.Type.Category != ir.Procedure }

// drawComponents appends an abi.Component for each part of r that is or holds a descriptor.
func (u *unit) drawComponents(im *image, r *ir.RecordType, base int64) {
	for i, f := range r.Fields {
		offset := base + layout.OffsetOf(r, f)
		switch {
		case i == 0 && r.Parent != nil:
			u.drawComponents(im, r.Parent, offset)
		case isDataCell(f) || f.Type.Category == ir.Record && f.Type.Record.Contains(isDataCell):
			u.drawComponent(im, f, offset)
		}
	}
}

func (u *unit) drawComponent(im *image, f *ir.Var, offset int64) {
	c := abi.Component{Offset: offset, Count: 1, Kind: abi.ComponentPointer, ElemBytes: max(layout.Size(f.Type), 0)}
	switch {
	case !f.IsIndirect():
		c.Kind, c.Count = abi.ComponentEmbedded, f.Shape().Size()
	case f.Is(ir.Allocatable):
		c.Kind = abi.ComponentAllocatable
	}
	if f.IsIndirect() {
		c.Rank, c.DescriptorBytes = int32(f.Rank()), layout.CellSize(f)
	}
	if f.Type.Class {
		c.Polymorphic = 1
	}
	start := im.size
	im.size += int64(unsafe.Sizeof(c))
	im.put(start, unsafe.Slice((*byte)(unsafe.Pointer(&c)), unsafe.Sizeof(c)))
	im.point(start+int64(unsafe.Offsetof(c.Name)), u.constant(ir.String(f.Name)))
	if f.Type.Category == ir.Record {
		im.point(start+int64(unsafe.Offsetof(c.Type)), u.table(f.Type))
	}
}

func (u *unit) doNothing() llvm.Value {
	symbol := llvm.Global("ferry.nothing")
	if u.Claim(symbol) {
		f := u.NewFunc()
		f.Param(llvm.Ptr, "")
		f.Param(llvm.I32, "")
		f.End("ret void")
		f.Define("linkonce_odr hidden", llvm.Void, symbol, "nounwind")
	}
	return symbol
}

func (g *gen) dispatch(e *ir.Dispatch) llvm.Value {
	if g.gpu {
		return g.CallC(gpuname.Dispatcher(e.Object.Type(), e.Slot), llvm.Ptr, g.dynamicType(g.locate(e.Object)))
	}
	slot := g.Offset(g.dynamicType(g.locate(e.Object)), llvm.Word(bindingsOffset+int64(e.Slot)*layout.Word))
	return g.Emit(llvm.Ptr, "load ptr, #, !invariant.load #", slot, g.Node("!{}"))
}

// extends walks up from a type's table until it meets ancestor or runs out. Every type extends class(*).
func (g *gen) extends(table, ancestor llvm.Value) llvm.Value {
	at := &llvm.Carried{First: table}
	var found llvm.Value
	g.Repeat("", func() llvm.Value {
		found = g.Compare("eq", at.Now, ancestor)
		if g.gpu {
			g.Do("$ = call ptr $(#)", at.Next, llvm.Global(gpuname.ParentOf), at.Now)
		} else {
			g.Do("$ = load ptr, #", at.Next, g.Offset(at.Now, llvm.Word(parentOffset)))
		}
		return g.Or(found, g.Compare("eq", at.Next, llvm.Null))
	}, at)
	return g.Or(found, g.Compare("eq", ancestor, g.typeOf(ir.Type{Category: ir.Unlimited})))
}
