package gpu

import (
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
)

// An effect is what a statement does with a variable.
type effect uint8

const (
	asks effect = 1 << iota // about its bounds or status alone
	reads
	writes
	defines    // all of it is written
	locates    // its address is kept
	element    // the access is to an element
	atomically // by an Atomic
)

// An accessor is shown each access to a variable.
type accessor func(*ir.Var, effect)

// own shows the accesses of s itself, without those of the statements in it. Reading comes first.
func (visit accessor) own(s ir.Stmt) {
	var changed []ir.Expr
	how := writes
	switch s := s.(type) {
	case *ir.Assign:
		changed, how = []ir.Expr{s.To}, writes|defines
	case *ir.Do:
		changed, how = []ir.Expr{s.Var}, writes|defines
	case *ir.Loop:
		changed = []ir.Expr{s.Last}
	case *ir.CallStmt:
		changed = []ir.Expr{s.Result}
	case *ir.Allocate:
		visit.expr(s.Mold, asks)
		for _, e := range append(boundsOf(s.Bounds), s.Len) {
			visit.expr(e, reads)
		}
		visit.expr(s.Object, writes)
		visit.expr(s.Stat, writes)
		return
	case *ir.Deallocate:
		changed = []ir.Expr{s.Object, s.Stat}
	case *ir.PointAt:
		for _, e := range boundsOf(s.Bounds) {
			visit.expr(e, reads)
		}
		visit.expr(s.Target, locates)
		visit.expr(s.Pointer, writes)
		return
	case *ir.Associate:
		visit.expr(s.Selector, reads|locates)
		return
	case *ir.Atomic:
		visit.expr(s.Target, reads|writes|atomically)
		visit.expr(s.Old, writes|defines)
		visit.expr(s.Value, reads)
		return
	}
	pending := len(changed)
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		// One node may stand on both sides, so each changed part is passed over once.
		for _, target := range changed {
			if *e == target && pending > 0 {
				pending--
				return
			}
		}
		visit.expr(*e, reads)
	}})
	for _, e := range changed {
		visit.expr(e, how)
	}
}

func boundsOf(dims []ir.Dim) (list []ir.Expr) {
	for _, d := range dims {
		list = append(list, d.Lower, d.Upper)
	}
	return list
}

func (visit accessor) all(list []ir.Stmt) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		visit.own(s)
		return true
	})
}

func (visit accessor) expr(e ir.Expr, how effect) {
	switch e := e.(type) {
	case nil:
	case *ir.VarRef:
		visit(e.Var, how)
	case *ir.Call:
		visit.expr(e.Callee, reads)
		for i, arg := range e.Args {
			visit.expr(arg, argumentEffect(e.Iface(), i))
		}
	case *ir.Maybe:
		visit.expr(e.Present, reads)
		visit.expr(e.Arg, how)
	case *ir.Query:
		visit.expr(e.Dim, reads)
		if e.What == ir.AddressOf || e.What == ir.DescriptorOf || e.What == ir.CellOf {
			visit.expr(e.Object, reads|writes|locates)
		} else {
			visit.expr(e.Object, asks)
		}
	default:
		visit.operands(e, how&^defines)
	}
}

func (visit accessor) operands(e ir.Expr, how effect) {
	switch e := e.(type) {
	case *ir.Index:
		how |= element
	case *ir.Component:
		if how&^element == asks || e.Field.IsIndirect() {
			how |= reads
		}
	default:
	}
	parent := ir.Parent(e)
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		if operand == parent {
			visit.expr(operand, how)
		} else {
			visit.expr(operand, reads)
		}
		return operand
	})
}

func argumentEffect(callee *ir.Proc, i int) effect {
	if i < len(callee.Params) && !callee.Is(ir.Implicit) {
		dummy := callee.Params[i]
		switch {
		case dummy.Is(ir.ByValue), dummy.Intent() == ir.IntentIn && !dummy.Is(ir.IsPointer|ir.Target):
			return reads
		case dummy.Intent() == ir.IntentOut && !dummy.Is(ir.Target) && !dummy.IsIndirect():
			return writes | defines
		}
	}
	return reads | writes
}

// effectsIn sums up what list does with each variable.
func effectsIn(list []ir.Stmt) map[*ir.Var]effect {
	effects := map[*ir.Var]effect{}
	accessor(func(v *ir.Var, how effect) { effects[v] |= how }).all(list)
	return effects
}

// declaredIn returns the variables that list declares or owns, at any depth.
func declaredIn(list []ir.Stmt) map[*ir.Var]bool {
	declared := map[*ir.Var]bool{}
	ir.Inspect(list, func(s ir.Stmt) bool {
		ir.Parts(s, ir.Visitor{Declared: func(v *ir.Var) { declared[v] = true }})
		return true
	})
	return declared
}

// eachCall shows visit the calls in the expressions of s itself.
func eachCall(s ir.Stmt, visit func(*ir.Call)) {
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if call, ok := e.(*ir.Call); ok {
				visit(call)
			}
			return true
		})
	}})
}

// calls reports whether s itself makes a call that passes the test.
func calls(s ir.Stmt, test func(*ir.Call) bool) (found bool) {
	eachCall(s, func(call *ir.Call) { found = found || test(call) })
	return found
}

func isValueScalar(v *ir.Var) bool {
	return v.Rank() == 0 && v.Form == ir.Explicit && !v.IsIndirect() && v.Type.IsValue() && v.Type.Category != ir.Procedure
}

// findAsking works out which procedures may ask who runs them, or share out work.
func findAsking(procs []*ir.Proc) map[string]bool {
	asking, callers := map[string]bool{}, map[string][]string{}
	for _, p := range procs {
		asking[p.LinkName] = false
	}
	var mark func(name string)
	mark = func(name string) {
		if !asking[name] {
			asking[name] = true
			for _, caller := range callers[name] {
				mark(caller)
			}
		}
	}
	for _, p := range procs {
		ir.Inspect(p.Body, func(s ir.Stmt) bool {
			eachCall(s, func(call *ir.Call) {
				if callee, direct := call.Callee.(*ir.ProcRef); direct {
					callers[callee.Proc.LinkName] = append(callers[callee.Proc.LinkName], p.LinkName)
				}
			})
			if sharesWork(s) || calls(s, func(call *ir.Call) bool { return mayAsk(asking, call) }) {
				mark(p.LinkName)
			}
			return true
		})
	}
	return asking
}

func sharesWork(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Loop:
		return s.Levels&^ir.AcrossLanes != 0
	case *ir.Scan:
		return s.Levels&^ir.AcrossLanes != 0
	case *ir.Reduce:
		return s.Across != ir.AcrossLanes
	}
	return is[*ir.Barrier](s) || is[*ir.Exclusive](s)
}

func mayAsk(asking map[string]bool, call *ir.Call) bool {
	callee := call.Iface()
	if known, here := asking[callee.LinkName]; here {
		if _, direct := call.Callee.(*ir.ProcRef); direct {
			return known
		}
	}
	if strings.HasPrefix(strings.TrimPrefix(callee.Name, "ferry_"), "omp_") {
		return true
	}
	return !callee.Is(ir.Pure|ir.Library|ir.Generated) && callee.LinkName != gpuname.Barrier || callee.Is(ir.GangRoutine)
}

// asksIn reports whether list calls anything that may ask who runs it, or share out work.
func (u *unit) asksIn(list []ir.Stmt) bool {
	return holds(list, func(s ir.Stmt) bool { return calls(s, func(call *ir.Call) bool { return mayAsk(u.asking, call) }) })
}

// eachExpr shows visit each expression of list, and the operands of those for which it returns true.
func eachExpr(list []ir.Stmt, visit func(ir.Expr) bool) {
	ir.EachExpr(list, func(e *ir.Expr) { ir.InspectExpr(*e, visit) })
}
