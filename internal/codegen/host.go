package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// frame is what a host shares with its internal procedures: a word for each local value in the
// binding of each shared variable. They get its address in the register for a static chain.
type frame struct {
	words    int64
	shared   map[*ir.Var]sharedBinding
	closures map[*ir.Proc]int64 // the word that holds the entry point of each procedure used as a value
	// inSlot says that the address comes in gpuChain, since a call through a pointer cannot add an argument.
	inSlot bool
}

// A GPU cannot make entry points. There the value of a procedure that has a frame is the address of two
// words in that frame: its own value, and the frame's address. A caller leaves the second in gpuChain.
var gpuChain = &ir.Var{LinkName: "ferry.own.chain", Type: ir.Pointer, Attrs: ir.ThreadLocal}

type sharedBinding struct {
	*binding
	first int64
}

func (f *frame) holds(v *ir.Var) bool { return f != nil && f.shared[v].binding != nil }

func (f *frame) isPassed() bool { return f != nil && !f.inSlot }

func sharesVariables(p *ir.Proc) bool {
	for s := range ir.All[*ir.Declare](p.Body) {
		if s.Var.Is(ir.Shared) && !s.Var.IsStatic() {
			return true
		}
	}
	return false
}

func (g *gen) enterFrame(p *ir.Proc) {
	if p.Host != nil {
		if f := g.frames[p.Host]; f.isPassed() {
			g.frame = g.Param(llvm.Ptr, g.chainAttr())
		} else if f != nil {
			g.AtEntry(func() { g.frame = g.Load(llvm.Ptr, g.gpuAddress(gpuChain), 0) })
		}
		return
	}
	if len(g.internals[p]) == 0 || !sharesVariables(p) {
		return
	}
	f := &frame{shared: map[*ir.Var]sharedBinding{}, closures: map[*ir.Proc]int64{}}
	g.frames[p], g.frame = f, g.Fresh(llvm.Ptr)
	values := g.usedAsValues(p)
	f.inSlot = g.gpu && len(values) > 0
	for _, internal := range values {
		f.closures[internal] = f.words
		if f.inSlot {
			g.Store(g.entryOf(internal), g.frame, f.words*layout.Word)
			g.Store(g.frame, g.frame, (f.words+1)*layout.Word)
			f.words += 2
			continue
		}
		closure := g.CallC("ferry_closure", llvm.Ptr, g.site(internal.At), llvm.Global(g.formName(internal)), g.frame)
		g.Store(closure, g.frame, f.words*layout.Word)
		f.words++
		g.onExit(func() { g.CallC("ferry_closure_free", llvm.Void, closure) })
	}
}

// chainAttr puts a frame's address in the register for a static chain, which a GPU does not have.
func (m machine) chainAttr() string {
	if m.gpu {
		return ""
	}
	return "nest"
}

func (g *gen) finishFrame(p *ir.Proc) {
	if f := g.frames[p]; f != nil {
		g.AllocaAs(g.frame, f.words*layout.Word, layout.Word)
	}
}

// usedAsValues lists the internal procedures of host that are passed or pointed at, not just called.
func (u *unit) usedAsValues(host *ir.Proc) []*ir.Proc {
	uses := map[*ir.Proc]int{}
	count := func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.ProcRef:
			uses[e.Proc]++
		case *ir.Call:
			if callee, ok := e.Callee.(*ir.ProcRef); ok {
				uses[callee.Proc]--
			}
		default:
		}
		return true
	}
	for _, p := range append([]*ir.Proc{host}, u.internals[host]...) {
		ir.EachExpr(p.Body, func(e *ir.Expr) { ir.InspectExpr(*e, count) })
	}
	var used []*ir.Proc
	for _, p := range u.internals[host] {
		if uses[p] > 0 {
			used = append(used, p)
		}
	}
	return used
}

func (g *gen) share(v *ir.Var, b *binding) {
	f := g.frames[g.owner]
	if f == nil || f.holds(v) {
		return
	}
	f.shared[v] = sharedBinding{b, f.words}
	for _, value := range b.locals() {
		g.Store(*value, g.frame, f.words*layout.Word)
		f.words++
	}
}

func (g *gen) fromFrame(v *ir.Var) *binding {
	shared := g.frames[g.owner.Host].shared[v]
	b := shared.clone()
	for i, value := range b.locals() {
		*value = g.Load(value.Type, g.frame, (shared.first+int64(i))*layout.Word)
	}
	return b
}

// procValue is an entry point for p that any caller can use.
func (g *gen) procValue(p *ir.Proc) llvm.Value {
	switch f := g.frames[p.Host]; {
	case f == nil:
		return g.entryOf(p)
	case f.inSlot:
		return g.Offset(g.frame, llvm.Word(f.closures[p]*layout.Word))
	default:
		return g.Load(llvm.Ptr, g.frame, f.closures[p]*layout.Word)
	}
}

// openClosure prepares a GPU's call of a procedure value, and returns the value of the procedure alone.
func (g *gen) openClosure(value llvm.Value) llvm.Value {
	isClosure := g.Compare("ne", g.CallC("ferry_gpu_on_stack", llvm.I32, value), llvm.Int(llvm.I32, 0))
	return g.ChooseOne(isClosure, func() llvm.Value {
		g.Store(g.Load(llvm.Ptr, value, layout.Word), g.gpuAddress(gpuChain), 0)
		return g.Load(llvm.Ptr, value, 0)
	}, func() llvm.Value { return value })
}

func (u *unit) procSymbol(p *ir.Proc) llvm.Value {
	return u.Declare(u.calleeName(p), llvm.Void, nil, "nounwind")
}
