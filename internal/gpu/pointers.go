package gpu

import (
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/gpulink"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// Device code comes by a procedure by naming it, or from the host: through a pointer, or a dummy from around a
// construct. The second way may lead to any procedure of that signature that the program passes or points at.

// noteHostsChoice records the procedures that e may be, if the host may have chosen it. call is the call of e, or nil.
func (n *node) noteHostsChoice(at source.Span, e ir.Expr, call *ir.Call) {
	v := ir.Named(e)
	if v == nil || v.Type.Category != ir.Procedure {
		return
	}
	if v.Is(ir.IsPointer) || n.region != nil || n.isAmbient(v) {
		signature := ""
		if call != nil {
			signature = gpuname.Signature(call.Iface(), call.Args)
		} else if !v.Type.Iface.Is(ir.Implicit) {
			signature = gpuname.Signature(v.Type.Iface, nil)
		}
		n.addCall(at, gpuname.CalleePrefix+signature, v.Name)
	}
}

// pointeesOf lists the procedures that a unit uses as values.
func pointeesOf(u *ir.Unit) (list []gpulink.Pointee) {
	seen, records := map[string]bool{}, map[*ir.RecordType]bool{}
	var visit func(ir.Expr) bool
	var initial func(*ir.Var)
	initial = func(v *ir.Var) {
		ir.InspectExpr(v.Init, visit)
		if r := v.Type.Record; r != nil && !records[r] {
			records[r] = true
			for _, f := range r.Fields {
				initial(f)
			}
		}
	}
	visit = func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.ArrayConst:
			return e.Of.Category == ir.Record
		case *ir.Call:
			return !inspectArguments(e, visit)
		case *ir.ProcRef:
			if p := e.Proc; !seen[p.LinkName] {
				seen[p.LinkName] = true
				list = append(list, gpulink.Pointee{Slot: gpulink.Slot{Symbol: gpuname.Callee(p), Name: p.Name}, Entry: gpuname.Entry(p), Signature: gpuname.Signature(p, nil)})
			}
		default:
		}
		return true
	}
	vars := slices.Clone(u.Vars)
	for _, table := range u.Tables {
		vars = append(vars, table.For.Record.Fields...)
	}
	for _, p := range u.Procs {
		eachExpr(p.Body, visit)
		for d := range ir.All[*ir.Declare](p.Body) {
			vars = append(vars, d.Var)
		}
	}
	eachVariable(u.Procs, func(v *ir.Var) {
		if v.Storage == ir.Saved {
			vars = append(vars, v)
		}
	})
	for _, v := range vars {
		initial(v)
	}
	return list
}

// inspectArguments inspects the arguments of a call that names its procedure, and reports whether it is one.
func inspectArguments(call *ir.Call, visit func(ir.Expr) bool) bool {
	_, direct := call.Callee.(*ir.ProcRef)
	for _, arg := range call.Args {
		if direct {
			ir.InspectExpr(arg, visit)
		}
	}
	return direct
}
