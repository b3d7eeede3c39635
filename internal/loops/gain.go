package loops

import (
	"slices"

	"ferry/internal/ir"
)

// Lanes in a block. Adjacent lanes want long rows of memory; scattered ones keep a cache line each.
const (
	adjacentLanes  = 128
	scatteredLanes = 32
)

// width returns how many lanes to run together, or 0 if the loop is better left alone.
func (n *nest) width() int64 {
	if n.failed {
		return 0
	}
	var along, across int
	var waits bool
	for _, r := range n.runs {
		if r.serial == 0 {
			continue
		}
		eachExpr(r.Body, func(e ir.Expr) bool {
			if element, ok := e.(*ir.Index); ok && ir.Uses(e, n.index) {
				if n.followsIndex(element.Subs[0].Index) && len(element.Subs) > 1 {
					along++
				} else {
					across++
				}
			}
			return true
		})
		waits = waits || n.carries(r) && (hasSlowMath(r.Body, deepestCall) || !n.gathers(r))
	}
	switch {
	case along > across:
		return adjacentLanes
	case waits:
		return scatteredLanes
	}
	return 0
}

// followsIndex reports whether a subscript is the lanes' index, plus or minus what is the same for all of them.
func (n *nest) followsIndex(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return e.Var == n.index
	case *ir.Operation:
		if e.Op == ir.Convert || e.Op == ir.Paren {
			return n.followsIndex(e.Args[0])
		}
		return (e.Op == ir.Add || e.Op == ir.Sub) && n.followsIndex(e.Args[0]) && !ir.Uses(e.Args[1], n.index)
	default:
		return false
	}
}

// gathers reports whether a run has a call, or an element whose lanes are neither all in one place nor side by side.
func (n *nest) gathers(r *run) (found bool) {
	eachExpr(r.Body, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Call:
			found = true
		case *ir.Query:
			return false
		case *ir.Index:
			for d, sub := range e.Subs {
				subscript := n.spelledOut(sub.Index)
				adjacent := d == 0 && isName(e.Base) && n.followsIndex(subscript)
				found = found || !adjacent && !n.dependsOnlyOnCounters(subscript)
			}
		default:
		}
		return !found
	})
	return found
}

// carries reports whether one trip of a serial loop needs a result of the last, so that LLVM cannot vectorize it.
func (n *nest) carries(r *run) (found bool) {
	exposed := exposedIn(r.Body)
	for s := range ir.All[*ir.Assign](r.Body) {
		if op, ok := s.From.(*ir.Operation); ok && op.Regroup {
			continue
		}
		root := ir.Root(s.To)
		if _, whole := s.To.(*ir.VarRef); whole {
			found = found || slices.Contains(exposed, root)
			continue
		}
		eachExpr(r.Body, func(e ir.Expr) bool {
			if element, ok := e.(*ir.Index); ok && ir.Named(element.Base) == ir.Named(ir.Parent(s.To)) && ir.Root(e) == root {
				found = found || !ir.SameExpr(e, s.To)
			}
			return true
		})
	}
	return found
}

// hasSlowMath reports whether the statements, or functions that they call, have operations that cost more than gathering operands.
func hasSlowMath(list []ir.Stmt, depth int) (found bool) {
	seen := map[*ir.Proc]bool{}
	for level := list; len(level) > 0 && depth >= 0 && !found; depth-- {
		var called []ir.Stmt
		eachExpr(level, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Operation:
				found = found || isSlowMath(e)
			case *ir.Call:
				if callee := bodyOf(e); callee != nil && !seen[callee] {
					seen[callee], called = true, append(called, callee.Body...)
				}
			default:
			}
			return !found
		})
		level = called
	}
	return found
}

func isSlowMath(e *ir.Operation) bool {
	isPower := e.Op == ir.Pow && e.Args[1].Type().Category == ir.Real
	return e.Of.Category == ir.Real && (isPower || e.Op == ir.Math && ir.IsTranscendental(e.Name))
}
