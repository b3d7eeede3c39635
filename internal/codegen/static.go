package codegen

import (
	"encoding/binary"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/internal/source"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// largeStatic is the size from which a variable lies outside the 2 GB that short addresses reach.
const largeStatic = 16 << 20

// constantData returns read-only storage, shared with any other of the same contents.
func (u *unit) constantData(im *image, align int64) llvm.Value {
	text := u.Format("#, align #", im.value(), align)
	symbol, ok := u.constants[text]
	if !ok {
		symbol = u.Unique("constant")
		u.constants[text] = symbol
		u.Line("$ = private unnamed_addr constant #", symbol, text)
	}
	return symbol
}

// constant returns the address of a constant. A string is followed by a NUL.
func (u *unit) constant(e ir.Expr) llvm.Value {
	t, count := e.Type(), e.Shape().Size()
	im := &image{size: count * layout.Size(t)}
	if t.Category == ir.Character {
		im.size++
	}
	u.drawArray(im, 0, t, count, e)
	return u.constantData(im, layout.Align(t))
}

// site returns the address of an abi.Site.
func (u *unit) site(at source.Span) llvm.Value {
	where := u.position(at)
	im := &image{size: 16}
	im.point(0, u.constant(ir.String(where.File)))
	im.put(8, binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(where.Line)), uint32(where.Col)))
	return u.constantData(im, layout.Word)
}

// staticAddress is where the running code finds v, which for an OnDevice variable depends on its device.
func (g *gen) staticAddress(v *ir.Var) llvm.Value {
	if g.gpu {
		return g.gpuAddress(v)
	}
	if g.inHostForm && state.IsCallersSpace(v) {
		return g.constantData(&image{size: layout.Word}, layout.Word)
	}
	if !v.Is(ir.OnDevice) {
		return g.hostAddress(v)
	}
	space := g.hostAddress(&ir.Var{LinkName: "ferry_space", Type: ir.Int32, Storage: ir.Global, Attrs: ir.ThreadLocal})
	index := g.Cast("sext", g.Load(llvm.I32, space, 0), llvm.I64)
	return g.Load(llvm.Ptr, g.Offset(g.deviceCopies(v), g.Mul(index, llvm.Word(layout.Word))), 0)
}

func (u *unit) hostAddress(v *ir.Var) llvm.Value {
	symbol, ok := u.statics[v]
	switch {
	case ok:
	case v.Storage == ir.InArea:
		return offsetConstant(u.area(v.Area).symbol, v.Offset)
	case v.Storage == ir.Global:
		symbol = llvm.Global(v.LinkName)
		u.Extern(symbol, func() string {
			size := max(layout.SizeOf(v), 0)
			return u.Format("$ = external #global ##", symbol, threadLocal(v.Is(ir.ThreadLocal)), llvm.Bytes(size), placement(size, layout.AlignOf(v)))
		})
	case v.Storage == ir.Constant:
		symbol = u.constantData(u.imageOf(v), layout.AlignOf(v))
	default:
		symbol = u.Unique(v.Name)
		u.statics[v] = symbol
		u.defineStatic("internal", symbol, v)
	}
	u.statics[v] = symbol
	return symbol
}

func (u *unit) imageOf(v *ir.Var) *image {
	im := &image{size: layout.SizeOf(v)}
	u.drawVar(im, 0, v, v.Init)
	return im
}

func (u *unit) defineGlobal(v *ir.Var) {
	if v.Storage != ir.Global {
		return
	}
	symbol := llvm.Global(v.LinkName)
	if !u.Claim(symbol) {
		u.log.Error(v.At, "the global name of %s is already used in this file", v.Name)
		return
	}
	u.defineStatic(u.exported(), symbol, v)
}

func (u *unit) defineStatic(linkage string, symbol llvm.Value, v *ir.Var) {
	im := u.imageOf(v)
	u.Line("$ = # #global ###", symbol, linkage, threadLocal(v.Is(ir.ThreadLocal)), im.value(), placement(im.size, staticAlign(im.size)), u.describeGlobal(v))
}

func threadLocal(is bool) string {
	if is {
		return "thread_local "
	}
	return ""
}

func staticAlign(size int64) int64 {
	if size >= 4*vectorAlign {
		return vectorAlign
	}
	return 16
}

func placement(size, align int64) string {
	text := ", align " + llvm.Word(align).Name
	if size >= largeStatic {
		return `, code_model "large"` + text
	}
	return text
}

// deviceCopies returns the table of the address of v in each memory space. Every file that uses v has a say in it.
func (u *unit) deviceCopies(v *ir.Var) llvm.Value {
	address := u.hostAddress(v)
	linkage, name := "weak_odr", v.LinkName
	switch {
	case v.Storage == ir.InArea && v.Area.LinkName != "":
		name = u.Format("#.#", v.Area.LinkName, v.Offset)
	case v.Storage != ir.Global:
		linkage, name = "internal", address.Name
	}
	symbol := llvm.Global(name + ".copies")
	if u.Claim(symbol) {
		im := &image{size: abi.MaxSpaces * layout.Word}
		for space := range int64(abi.MaxSpaces) {
			im.point(space*layout.Word, address)
		}
		u.Line("$ = # global #, align 8", symbol, linkage, im.value())
		u.tellGPU(gpuname.Copy(v, u.GPUUnit), abi.SymbolCopy, symbol)
	}
	return symbol
}

// area is a common block or an equivalence, as all the program units of a file together declare it.
type area struct {
	symbol      llvm.Value
	size        int64
	named       bool
	threadLocal bool
	initial     []*ir.Var
}

func (u *unit) area(a *ir.Area) *area {
	var key any = a
	if a.LinkName != "" {
		key = a.LinkName
	}
	merged := u.areas[key]
	if merged == nil {
		merged = &area{symbol: llvm.Global(a.LinkName), named: a.LinkName != ""}
		if !merged.named {
			merged.symbol, merged.initial = u.Unique("equivalence"), a.Members
		}
		u.areas[key], u.areaOrder = merged, append(u.areaOrder, merged)
	}
	merged.size, merged.threadLocal = max(merged.size, a.Size), merged.threadLocal || a.ThreadLocal
	return merged
}

func (u *unit) defineArea(a *area) {
	im := &image{size: a.size}
	for _, v := range a.initial {
		u.drawVar(im, v.Offset, v, v.Init)
	}
	linkage := "internal"
	switch {
	case a.named && len(a.initial) > 0:
		linkage = u.exported()
	case a.named && a.threadLocal:
		linkage = "weak"
	case a.named:
		linkage = "common"
	}
	if !u.Claim(a.symbol) {
		u.log.Error(source.Span{}, "%s is the name of a common block and of another global entity", a.symbol.Name[1:])
		return
	}
	u.Line("$ = # #global ##", a.symbol, linkage, threadLocal(a.threadLocal), im.value(), placement(im.size, staticAlign(im.size)))
}
