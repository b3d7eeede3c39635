package gpu

import (
	"fmt"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// A variable is ambient if a procedure uses it, is not passed it, and no DECLARE gives the device a copy of it. Each
// compute construct that leads to the procedure maps it, and leaves its facts in the block's memory. A construct
// passes the locals of its own host itself. A static variable may be in any file, so the link has it lent.

func (n *node) isAmbient(v *ir.Var) bool {
	if n.region != nil || v.Storage == ir.Constant || v.Is(ir.OnDevice) || v.Is(ir.Synthetic) && v.Storage == ir.Saved {
		return false
	}
	// What the main program shares is static. A saved variable that never changes is part of the GPU's code.
	return (v.Is(ir.Shared) || v.IsStatic()) && n.isHostBound(n.proc.Host) || v.Is(ir.Linked|ir.ThreadLocal) || n.changedSaved[v] ||
		v.Storage == ir.Global || v.Storage == ir.InArea && v.Area.LinkName != ""
}

// findChangedSaved returns the saved variables that the lowered procedures may change.
func findChangedSaved(procs []*ir.Proc) map[*ir.Var]bool {
	changed := map[*ir.Var]bool{}
	for _, p := range procs {
		accessor(func(v *ir.Var, how effect) {
			if v.Storage == ir.Saved && how&writes != 0 {
				changed[v] = true
			}
		}).all(p.Body)
	}
	return changed
}

func (u *unit) ambientName(v *ir.Var) string { return gpuname.Ambient(v, u.name) }

// refusedVariable notes the use of an ambient variable, and refuses those that a construct cannot supply.
func (n *node) refusedVariable(at source.Span, v *ir.Var) fault {
	switch {
	case !n.isAmbient(v) || slices.Contains(n.ambient, v):
	case v.Is(ir.ThreadLocal):
		return fault{at, fmt.Sprintf("'%s' is threadprivate, so it has no copy on the GPU", v.Name), "pass it as an argument"}
	case v.IsIndirect() && changesCell(n.proc.Body, v):
		return fault{at, fmt.Sprintf("'%s' is allocated or pointed here, and only its data is on the GPU", v.Name), gpulink.DeclareAdvice}
	default:
		n.ambient, n.code.Ambient[v] = append(n.ambient, v), n.ambientName(v)
		need := gpulink.Need{Name: n.ambientName(v), FactBytes: int64(len(ir.KernelParam{Var: v}.Facts())) * layout.Word}
		need.Fault = gpulink.Fault{At: n.placeOf(at), Text: fmt.Sprintf("'%s' belongs to a host that this construct is not in", v.Name), Help: "pass it as an argument"}
		if v.IsStatic() {
			need.Lender = n.lenderName(need.Name)
		}
		n.Needs = append(n.Needs, need)
	}
	return fault{}
}

func (n *node) noteAmbientWrites() {
	if len(n.ambient) == 0 {
		return
	}
	effects := effectsIn(n.proc.Body)
	for i, v := range n.ambient {
		n.Needs[i].Changes = effects[v]&(writes|locates) != 0 && v.Intent() != ir.IntentIn
	}
}

// passAmbient adds the locals of its hosts that the procedures which the region leads to use.
func (r *region) passAmbient(root *node) {
	seen, first, c := map[*node]bool{}, len(r.params), root.Construct
	var follow func(n *node)
	follow = func(n *node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		for k, v := range n.ambient {
			if v.IsStatic() {
				continue
			}
			i := slices.Index(c.Provides, r.ambientName(v))
			if i < 0 {
				i, c.Provides = len(c.Provides), append(c.Provides, r.ambientName(v))
				r.addParam(param{KernelParam: ir.KernelParam{Var: v, Ambient: true}})
			}
			r.params[first+i].changed = r.params[first+i].changed || n.Needs[k].Changes
		}
		for _, call := range n.Calls {
			for _, target := range r.graph.Targets(call) {
				follow(r.bySymbol[target.Symbol])
			}
		}
	}
	follow(root)
}

// hostsAmbient finds the host's form of each ambient variable, and gives it a lender if it is static.
func (u *unit) hostsAmbient(host *ir.Unit) map[string]*ir.Var {
	found := map[string]*ir.Var{}
	for _, name := range u.code.Ambient {
		found[name] = nil
	}
	if len(found) == 0 {
		return found
	}
	eachVariable(host.Procs, func(v *ir.Var) {
		if !v.IsStatic() && !v.Is(ir.Shared) {
			return
		}
		name := u.ambientName(v)
		if known, wanted := found[name]; wanted && known == nil {
			if found[name] = v; v.IsStatic() {
				host.Procs = append(host.Procs, lender(u.lenderName(name), v))
			}
		}
	})
	return found
}

func eachVariable(procs []*ir.Proc, visit func(*ir.Var)) {
	for _, p := range procs {
		eachExpr(p.Body, func(e ir.Expr) bool {
			if x, ok := e.(*ir.VarRef); ok {
				visit(x.Var)
			}
			return true
		})
	}
}

func (u *unit) lenderName(ambient string) string { return "ferry.lend." + u.name + ambient }

// lender returns the host's procedure that abi.Loan describes.
func lender(name string, v *ir.Var) *ir.Proc {
	p := &ir.Proc{Name: name, LinkName: name, At: v.At, End: v.At, Attrs: ir.BindC, Result: ir.Temp("count", ir.Int64)}
	p.Params = []*ir.Var{ir.Temp("facts", ir.Pointer), ir.Temp("out", ir.Pointer), ir.Temp("room", ir.Int64)}
	for _, dummy := range p.Params {
		dummy.Storage, dummy.Attrs = ir.Dummy, dummy.Attrs|ir.ByValue
		p.Body = append(p.Body, declare(dummy))
	}
	whole, list := ir.Ref(v.At, v), &ir.Data{Where: ir.At(v.At), Action: ir.ListItems}
	if v.Type.Category != ir.Procedure {
		list.Items = []ir.MapItem{{Where: list.Where, Object: whole, Binds: v, Flags: abi.MapTo | abi.MapImplicit | abi.MapDeep}}
	}
	p.Body = slices.Concat(p.Body, stmts(declare(p.Result)), sendFacts(ir.KernelParam{Var: v}, v, whole, ref(p.Params[0])), stmts(list))
	return p
}
