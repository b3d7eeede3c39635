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
	// slot takes the place of the chain and of closures on a GPU. Each thread has its own, which holds the frame's address.
	slot *ir.Var
}

type sharedBinding struct {
	*binding
	first int64
}

func (f *frame) holds(v *ir.Var) bool { return f != nil && f.shared[v].binding != nil }

func (f *frame) isPassed() bool { return f != nil && f.slot == nil }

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
			g.AtEntry(func() { g.frame = g.Load(llvm.Ptr, g.gpuAddress(f.slot), 0) })
		}
		return
	}
	if len(g.internals[p]) == 0 || !sharesVariables(p) {
		return
	}
	f := &frame{shared: map[*ir.Var]sharedBinding{}, closures: map[*ir.Proc]int64{}}
	g.frames[p], g.frame = f, g.Fresh(llvm.Ptr)
	values := g.usedAsValues(p)
	if g.gpu && len(values) > 0 {
		f.slot = &ir.Var{LinkName: p.LinkName + ".frame.slot", Type: ir.Pointer, Attrs: ir.ThreadLocal}
		g.Store(g.frame, g.gpuAddress(f.slot), 0)
		return
	}
	for _, internal := range values {
		closure := g.CallC("ferry_closure", llvm.Ptr, g.site(internal.At), llvm.Global(internal.LinkName), g.frame)
		g.Store(closure, g.frame, f.words*layout.Word)
		f.closures[internal] = f.words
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
	if f := g.frames[p.Host]; f.isPassed() {
		return g.Load(llvm.Ptr, g.frame, f.closures[p]*layout.Word)
	}
	return g.entryOf(p)
}

func (u *unit) procSymbol(p *ir.Proc) llvm.Value {
	return u.Declare(u.calleeName(p), llvm.Void, nil, "nounwind")
}
