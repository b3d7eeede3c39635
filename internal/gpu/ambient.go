package gpu

import (
	"fmt"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A variable is ambient if a procedure uses it, is not passed it, and has no copy of it on the device: a variable
// of a host that only the CPU runs, or a module's that no DECLARE names. A compute construct can pass those
// that the procedures of its own file need. From another file, the use is a fault.

const declareAdvice = "name it in !$acc declare or !$omp declare target, or pass it as an argument"

func (n *node) isAmbient(v *ir.Var) bool {
	if n.region != nil || v.Storage == ir.Constant || v.Is(ir.OnDevice) || v.Is(ir.Synthetic) && v.Storage == ir.Saved {
		return false
	}
	// What the main program shares is static. Any other procedure has its own copy of a saved variable on the GPU.
	return (v.Is(ir.Shared) || v.IsStatic()) && n.isHostBound(n.proc.Host) || v.Is(ir.Linked|ir.ThreadLocal) ||
		v.Storage == ir.Global || v.Storage == ir.InArea && v.Area.LinkName != ""
}

func (u *unit) ambientName(v *ir.Var) string { return gpuname.Ambient(v, u.name) }

// refusedVariable notes the use of an ambient variable, and refuses those that a construct cannot pass.
func (n *node) refusedVariable(at source.Span, v *ir.Var) fault {
	switch {
	case !n.isAmbient(v) || slices.Contains(n.ambient, v):
	case v.Is(ir.ThreadLocal) || v.Storage == ir.InArea:
		return fault{at, fmt.Sprintf("'%s' has no copy on the GPU", v.Name), declareAdvice}
	case v.Type.Category == ir.Procedure || v.Form == ir.AssumedSize || v.Form == ir.AssumedRank || v.IsIndirect() && changesCell(n.proc.Body, v):
		f := unsupported(at, "this use of '%s', which is the host's,", v.Name)
		f.help = "pass it as an argument"
		return f
	default:
		n.ambient, n.code.Ambient[v] = append(n.ambient, v), n.ambientName(v)
		f := gpulink.Fault{At: n.placeOf(at), Text: fmt.Sprintf("'%s' has no copy on the GPU that a construct in another file can find", v.Name), Help: declareAdvice}
		if v.Is(ir.Linked) {
			f.Text, f.Help = unsupported(at, "reaching the linked variable '%s' from another file", v.Name).text, "pass it as an argument"
		}
		n.Needs = append(n.Needs, gpulink.Need{Name: n.ambientName(v), Fault: f})
	}
	return fault{}
}

func (n *node) noteAmbientWrites() {
	if len(n.ambient) == 0 {
		return
	}
	n.changes = map[*ir.Var]bool{}
	for v, how := range effectsIn(n.proc.Body) {
		n.changes[v] = how&(writes|locates) != 0 && v.Intent() != ir.IntentIn
	}
}

// passAmbient adds the ambient variables of the procedures of this file that the region leads to.
func (r *region) passAmbient(root *node, bySymbol map[string]*node) {
	seen, first := map[*node]bool{}, len(r.params)
	var follow func(n *node)
	follow = func(n *node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		for _, v := range n.ambient {
			i := slices.Index(root.Provides, r.ambientName(v))
			if i < 0 {
				i, root.Provides = len(root.Provides), append(root.Provides, r.ambientName(v))
				r.addParam(param{KernelParam: ir.KernelParam{Var: v, Ambient: true}})
			}
			r.params[first+i].changed = r.params[first+i].changed || n.changes[v]
		}
		for _, call := range n.Calls {
			for _, target := range r.graph.Targets(call) {
				follow(bySymbol[target.Symbol])
			}
		}
	}
	follow(root)
}

// hostsAmbient finds the host's form of each ambient variable.
func (u *unit) hostsAmbient(host *ir.Unit) map[string]*ir.Var {
	found := map[string]*ir.Var{}
	if len(u.code.Ambient) == 0 {
		return found
	}
	for _, p := range host.Procs {
		ir.EachExpr(p.Body, func(e *ir.Expr) {
			ir.InspectExpr(*e, func(e ir.Expr) bool {
				if x, ok := e.(*ir.VarRef); ok && (x.Var.IsStatic() || x.Var.Is(ir.Shared)) {
					found[u.ambientName(x.Var)] = x.Var
				}
				return true
			})
		})
	}
	return found
}
