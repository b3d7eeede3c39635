package loops

import (
	"slices"

	"ferry/internal/flow"
	"ferry/internal/ir"
)

// mayLeave reports whether the statements have a jump, or a call that ends the program.
func mayLeave(list []ir.Stmt) (found bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Goto:
			found = true
		case *ir.CallStmt:
			found = found || s.Call.Iface().Is(ir.NoReturn)
		}
		return !found
	})
	return found
}

func jumpsOut(list []ir.Stmt) bool {
	labels := slices.Collect(ir.All[*ir.Label](list))
	for jump := range ir.All[*ir.Goto](list) {
		if !slices.Contains(labels, jump.To) {
			return true
		}
	}
	return false
}

// jumpsBack reports whether the statements make a loop of a jump.
func jumpsBack(list []ir.Stmt) (found bool) {
	passed := map[*ir.Label]bool{}
	for s := range ir.All[ir.Stmt](list) {
		switch s := s.(type) {
		case *ir.Label:
			passed[s] = true
		case *ir.Goto:
			found = found || passed[s.To]
		}
	}
	return found
}

func mentions(list []ir.Stmt, v *ir.Var) (found bool) {
	ir.EachExpr(list, func(e *ir.Expr) { found = found || ir.Uses(*e, v) })
	return found
}

// exposedIn lists the variables that the statements may read before they have set them whole.
func exposedIn(list []ir.Stmt) (exposed []*ir.Var) {
	seen := map[*ir.Var]bool{}
	for s := range ir.All[ir.Stmt](list) {
		accessesOf(s, func(v *ir.Var) {
			if !seen[v] {
				seen[v], exposed = true, append(exposed, v)
			}
		}, func(*ir.Var) {})
	}
	fates := flow.Fates(list, accessesOf, exposed...)
	return slices.DeleteFunc(exposed, func(v *ir.Var) bool { return !fates[v].Exposed })
}

// isReplacedBy reports whether the statements surely set v.
func isReplacedBy(list []ir.Stmt, v *ir.Var) bool { return flow.Fates(list, accessesOf, v)[v].Replaced }

// accessesOf takes every mention for a read, but that of a variable which s sets whole.
func accessesOf(s ir.Stmt, read, define func(*ir.Var)) {
	var target *ir.Expr
	switch s := s.(type) {
	case *ir.Assign:
		target = &s.To
	case *ir.Do:
		target = &s.Var
	case *ir.Loop:
		for _, r := range s.Ranges {
			define(r.Var)
		}
	}
	var whole *ir.Var
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
		ir.InspectExpr(*e, func(x ir.Expr) bool {
			if ref, ok := x.(*ir.VarRef); ok && e == target && x == *e {
				whole = ref.Var
			} else if ok {
				read(ref.Var)
			}
			return true
		})
	}})
	define(whole)
}

// mentionCounts tells which variables of a procedure only one loop uses. It counts when it is first asked.
type mentionCounts struct {
	proc  *ir.Proc
	total map[*ir.Var]int
}

func mentionsIn(list []ir.Stmt) map[*ir.Var]int {
	count := map[*ir.Var]int{}
	eachExpr(list, func(e ir.Expr) bool {
		if ref, ok := e.(*ir.VarRef); ok {
			count[ref.Var]++
		}
		return true
	})
	return count
}

// deadAfter returns a test of whether nothing but a loop uses a variable. No loop inside that one may have been rewritten since the count, but by replace.
func (m *mentionCounts) deadAfter(loop ir.Stmt) func(*ir.Var) bool {
	if m.total == nil {
		m.total = mentionsIn(m.proc.Body)
	}
	here := mentionsIn([]ir.Stmt{loop})
	return func(v *ir.Var) bool { return isLocalTo(m.proc, v) && here[v] == m.total[v] }
}

// replace keeps the counts, which must have been taken, right for what build makes of a statement.
func (m *mentionCounts) replace(s ir.Stmt, build func() ir.Stmt) ir.Stmt {
	for v, count := range mentionsIn([]ir.Stmt{s}) {
		m.total[v] -= count
	}
	s = build()
	for v, count := range mentionsIn([]ir.Stmt{s}) {
		m.total[v] += count
	}
	return s
}

// isLocalTo reports whether only the statements of p that name v can use it.
func isLocalTo(p *ir.Proc, v *ir.Var) bool {
	return v.Storage == ir.Local && isPlain(v) && !v.Is(ir.Shared) && v != p.Result
}
