package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// chooseExpansions finds the variables in which a lane keeps something from one run to another. It
// reports false if one of them cannot be given a copy for each lane.
func (n *nest) chooseExpansions(aliases *alias.Scope) bool {
	carried := exposedIn(n.body)
	for _, r := range n.runs {
		for _, v := range r.inputs {
			if slices.Contains(n.wide, v) || !n.isPerLane(v, r) {
				continue
			}
			// An outer scalar that one iteration leaves to the next is used in a way that only running them in order keeps.
			outlives := !n.inOrder && n.declared[v] == nil && v.Rank() == 0 && slices.Contains(carried, v)
			if outlives || !n.canExpand(v) {
				return false
			}
			n.wide = append(n.wide, v)
		}
	}
	return n.inOrder || n.keepsOuterValues(aliases)
}

// keepsOuterValues reports whether the outer variables that an independent loop sets are
// right for those who read them unnamed, or afterwards. It may give more of them copies.
func (n *nest) keepsOuterValues(aliases *alias.Scope) bool {
	doors, seen := sideDoorsOf(n.body, aliases), map[*ir.Var]bool{}
	for set := range ir.All[*ir.Assign](n.body) {
		v := ir.Root(set.To)
		if v == nil || seen[v] || n.own[v] {
			continue
		}
		seen[v] = true
		if v.Rank() == 0 && v.Type.IsValue() && doors.leadTo(v) {
			return false
		}
		if !v.Is(ir.LastPrivate) || n.leavesLastValue(v) || n.isSetInOrder(v) {
			continue
		}
		if !isReplacedBy(n.body, v) || !n.canExpand(v) {
			return false
		}
		n.wide = append(n.wide, v)
	}
	return true
}

// isSetInOrder reports whether the lanes set the one v there is in just one run, outside the inner loops.
func (n *nest) isSetInOrder(v *ir.Var) bool {
	setters := slices.DeleteFunc(slices.Clone(n.runs), func(r *run) bool { return assigned(r.Body)[v] == 0 })
	return len(setters) == 1 && setters[0].serial == 0 && !slices.Contains(n.wide, v)
}

// isPerLane reports whether the value of v that a run starts with belongs to the lane.
func (n *nest) isPerLane(v *ir.Var, r *run) bool {
	owner, isOuter := n.declared[v], n.declared[v] == nil
	switch {
	case n.changes[v] == 0 || v == n.going || n.isIndexOrInner(v, r):
		return false
	case isOuter && n.inOrder:
		if v.Rank() > 0 || n.elementsSet[v] > 0 {
			return false
		}
	case isOuter && (v.Is(ir.Accumulator) || !v.Is(ir.Synthetic) && (v.Rank() > 0 || !v.Type.IsValue())):
		return false
	}
	onlyHere := !slices.ContainsFunc(n.runs, func(other *run) bool { return other != r && mentions(other.Body, v) })
	runsOnce := owner == r.owner || isOuter && r.serial == 0
	return !onlyHere || !runsOnce
}

// isIndexOrInner reports whether v belongs to a serial Loop, or is declared within the run.
func (n *nest) isIndexOrInner(v *ir.Var, r *run) (found bool) {
	note := ir.Visitor{Declared: func(declared *ir.Var) { found = found || declared == v }}
	for _, s := range n.serial {
		ir.Parts(s, note)
	}
	ir.Inspect(r.Body, func(s ir.Stmt) bool {
		ir.Parts(s, note)
		return !found
	})
	return found
}

// canExpand accepts a variable that is used only as scalar values. An outer array whose subscripts
// differ from lane to lane is not a lane's scratch space, but something that they fill together.
func (n *nest) canExpand(v *ir.Var) bool {
	ok := v.Type.IsValue() && v.Form == ir.Explicit && !v.IsIndirect() && !v.Is(ir.Target|ir.Shared|ir.Volatile|ir.Asynchronous) && v.Storage == ir.Local
	eachExpr(n.body, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Query:
			if ir.Root(e.Object) == v {
				ok = ok && (e.What == ir.ExtentOf || e.What == ir.LowerOf) && ir.Named(e.Object) == v
				return false
			}
		case *ir.Index:
			if ir.Named(e.Base) == v {
				ok = ok && e.Rank() == 0 && !slices.ContainsFunc(e.Subs, func(s ir.Subscript) bool {
					return ir.Uses(s.Index, v) || n.declared[v] == nil && !n.dependsOnlyOnCounters(s.Index)
				})
				return false
			}
		case *ir.Call:
			// An element may stand for the rest of its array.
			ok = ok && (v.Rank() == 0 || !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return ir.Root(arg) == v }))
		case *ir.VarRef:
			ok = ok && (e.Var != v || v.Rank() == 0)
		default:
		}
		return ok
	})
	return ok
}

func (n *nest) dependsOnlyOnCounters(e ir.Expr) bool {
	return !ir.Contains(e, func(e ir.Expr) bool {
		ref, ok := e.(*ir.VarRef)
		if !ok || n.uniform[ref.Var] || n.counters[ref.Var] {
			return false
		}
		ownedByLoop := false
		for loop := range ir.All[*ir.Loop](n.body) {
			ownedByLoop = ownedByLoop || slices.ContainsFunc(loop.Ranges, func(r ir.Range) bool { return r.Var == ref.Var && n.isUniform(r.From) })
		}
		return ref.Var == n.index || n.changes[ref.Var] > 0 && !ownedByLoop
	})
}
