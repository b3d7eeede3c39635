package codegen

import (
	"ferry/internal/ir"
	"ferry/internal/llvm"
	"ferry/internal/threads/state"
)

// A procedure with ir.HasHostForm is emitted twice, with its internal procedures. The second form knows that
// its caller is on the host, so LLVM drops its lookups. The first hands such a call over to it.

const hostSuffix = ".on_host"

func (u *unit) hasHostForm(p *ir.Proc) bool {
	if p.Host != nil {
		return u.inHostForm
	}
	return u.hostForms[p.LinkName]
}

// formName is the symbol of p in the form that is being emitted.
func (u *unit) formName(p *ir.Proc) string {
	if u.inHostForm {
		return p.LinkName + hostSuffix
	}
	return p.LinkName
}

// calledForm is the symbol for a call of p.
func (g *gen) calledForm(p *ir.Proc) string {
	if g.hasHostForm(p) && (g.inHostForm || g.owner != nil && g.owner.Is(ir.StaysOnHost)) {
		return p.LinkName + hostSuffix
	}
	return g.calleeName(p)
}

// handOverToHostForm starts the first form, once that has its parameters.
func (g *gen) handOverToHostForm(p *ir.Proc, result llvm.Type) {
	onHost := g.Compare("eq", g.scalar(state.Space(p.At)), llvm.Int(llvm.I32, 0))
	g.If(onHost, func() {
		if value := g.Call(result, llvm.Global(p.LinkName+hostSuffix), g.Params(), "noinline"); result == llvm.Void {
			g.End("ret void")
		} else {
			g.End("ret #", value)
		}
	}, nil)
}
