package offload

import (
	"ferry/internal/flow"
	"ferry/internal/ir"
)

// fates follows every path through list for each of the variables.
func fates(list []ir.Stmt, vars ...*ir.Var) map[*ir.Var]flow.Fate {
	return flow.Fates(list, func(s ir.Stmt, read, define func(*ir.Var)) {
		accessor(func(e ir.Expr, how effect) {
			if how&reads != 0 {
				read(ir.Root(e))
			}
			if how&defines != 0 {
				define(wholeVar(e))
			}
		}).statement(s)
	}, vars...)
}

// liveAfter returns those of the variables whose values may be read after a statement of the procedure ends.
func (p *pass) liveAfter(stmt ir.Stmt, vars []*ir.Var) map[*ir.Var]bool {
	if len(vars) == 0 {
		return nil
	}
	live := map[*ir.Var]bool{}
	sequels, found := sequelsOf(stmt, p.proc.Body, false)
	for _, v := range vars {
		live[v] = !found || v.Storage != ir.Local || v == p.proc.Result || v.Is(ir.Target|ir.Shared|ir.Volatile|ir.Asynchronous)
	}
	for _, selector := range p.selectors {
		live[ir.Root(selector)] = true
	}
	for _, list := range sequels {
		for v, f := range fates(list, vars...) {
			live[v] = live[v] || f.Exposed
		}
	}
	return live
}

// sequelsOf returns the stretches of list at whose start control can go on after stmt.
func sequelsOf(stmt ir.Stmt, list []ir.Stmt, repeats bool) (sequels [][]ir.Stmt, found bool) {
	for i, s := range list {
		found = s == stmt
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) {
			if !found {
				sequels, found = sequelsOf(stmt, *l, isLoop(s))
			}
		}})
		if !found {
			continue
		}
		sequels = append(sequels, list[i+1:])
		for j, other := range list {
			if _, isLabel := other.(*ir.Label); isLabel || j == 0 && repeats {
				sequels = append(sequels, list[j:])
			}
		}
		return sequels, true
	}
	return nil, false
}

func isLoop(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Do, *ir.While, *ir.Loop:
		return true
	default:
		return false
	}
}
