package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// sideDoors are the ways in which a loop may use a variable without naming it.
type sideDoors struct {
	names   []ir.Expr // associate names, pointers, targets and what shares an area
	calls   bool
	aliases *alias.Scope
}

func sideDoorsOf(body []ir.Stmt, aliases *alias.Scope) sideDoors {
	doors, seen := sideDoors{aliases: aliases}, map[*ir.Var]bool{}
	eachExpr(body, func(e ir.Expr) bool {
		if call, ok := e.(*ir.Call); ok && !call.Iface().Is(ir.Library) {
			doors.calls = true
		}
		if v := ir.Named(e); v != nil && !seen[v] && (v.Storage == ir.Associated || v.Storage == ir.InArea || v.Is(ir.IsPointer|ir.Target)) {
			seen[v], doors.names = true, append(doors.names, wholeOf(e))
		}
		return true
	})
	return doors
}

func (d sideDoors) leadTo(v *ir.Var) bool {
	whole := ir.Ref(v.At, v)
	return d.calls && d.aliases.CalleeMayTouch(whole) ||
		slices.ContainsFunc(d.names, func(e ir.Expr) bool { return ir.Root(e) != v && d.aliases.MayOverlap(whole, e) })
}

// namesItsScalars reports whether a loop uses its index, and the scalars that it sets, by their own names only.
func namesItsScalars(index *ir.Var, body []ir.Stmt, aliases *alias.Scope) bool {
	doors := sideDoorsOf(body, aliases)
	for v := range assigned(body) {
		if v.Rank() == 0 && v.Type.IsValue() && isPlain(v) && doors.leadTo(v) {
			return false
		}
	}
	return !doors.leadTo(index)
}

// sharedByThreads returns the variables that some region of threads sets but does not declare.
func sharedByThreads(body []ir.Stmt) map[*ir.Var]bool {
	shared := map[*ir.Var]bool{}
	for region := range ir.All[*ir.Outline](body) {
		if region.Fork == nil {
			continue
		}
		trips := variationOf(nil, region.Body)
		for v := range trips.changes {
			shared[v] = shared[v] || !trips.own[v]
		}
	}
	return shared
}
