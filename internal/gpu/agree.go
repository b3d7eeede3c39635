package gpu

import (
	"maps"
	"slices"

	"ferry/internal/ir"
)

// stale has the scalars whose copies may differ between the threads of a block, or from what one thread alone would have.
type stale map[*ir.Var]bool

// An agreement follows the scalars that lanes change. Each must be set afresh before it is read.
type agreement struct {
	*inStep
	atLabels map[*ir.Label]stale
	passed   map[*ir.Label]bool
	broken   bool
	// setSerially has what is changed outside the lane loops, and inLanes says that one of those is being followed.
	setSerially map[*ir.Var]bool
	inLanes     bool
}

// agrees reports whether no thread reads a scalar that another iteration or another lane has set.
func (t *inStep) agrees(body []ir.Stmt) bool {
	a := &agreement{inStep: t, atLabels: map[*ir.Label]stale{}, passed: map[*ir.Label]bool{}}
	a.setSerially = map[*ir.Var]bool{}
	ir.Inspect(body, func(s ir.Stmt) bool {
		accessor(func(v *ir.Var, how effect) { a.setSerially[v] = a.setSerially[v] || how&writes != 0 }).own(s)
		return !t.wide[s] || !is[*ir.Loop](s)
	})
	a.list(body, stale{})
	return !a.broken
}

// changedByLanes returns the scalars that the lane loops in s change, of which each thread has a copy.
func (a *agreement) changedByLanes(s ir.Stmt) stale {
	changed := stale{}
	for loop := range ir.All[*ir.Loop](stmts(s)) {
		if !a.wide[loop] {
			continue
		}
		for v, how := range effectsIn(loop.Body) {
			if how&writes != 0 && a.own[v] && !a.common[v] && !a.partials[v] && !slices.Contains(a.lent[loop], v) {
				changed[v] = true
			}
		}
	}
	return changed
}

func (a *agreement) list(list []ir.Stmt, now stale) {
	for _, s := range list {
		a.stmt(s, now)
	}
}

func (a *agreement) stmt(s ir.Stmt, now stale) {
	accessor(func(v *ir.Var, how effect) {
		a.broken = a.broken || how&reads != 0 && now[v]
		if how&defines != 0 {
			delete(now, v)
		}
	}).own(s)
	switch s := s.(type) {
	case *ir.Block:
		a.list(s.Body, now)
	case *ir.Associate:
		a.list(s.Body, now)
	case *ir.If:
		otherwise := maps.Clone(now)
		a.list(s.Then, now)
		a.list(s.Else, otherwise)
		a.join(now, otherwise)
	case *ir.Goto:
		a.broken = a.broken || a.passed[s.To]
		if a.atLabels[s.To] == nil {
			a.atLabels[s.To] = stale{}
		}
		maps.Copy(a.atLabels[s.To], now)
	case *ir.Label:
		a.passed[s] = true
		maps.Copy(now, a.atLabels[s])
	default:
		a.repeated(s, now)
	}
}

// join makes now what holds after two branches. A scalar that only lanes set has no
// value to start from, so a lane that sets it on one branch is taken to read it only then.
func (a *agreement) join(now, other stale) {
	isTemporary := func(v *ir.Var) bool { return a.inLanes && !a.setSerially[v] }
	maps.DeleteFunc(now, func(v *ir.Var, _ bool) bool { return isTemporary(v) && !other[v] })
	for v := range other {
		if !isTemporary(v) {
			now[v] = true
		}
	}
}

// repeated follows the lists of s, each of which may run any number of times.
func (a *agreement) repeated(s ir.Stmt, now stale) {
	changed := a.changedByLanes(s)
	if loop, ok := s.(*ir.While); ok {
		accessor(func(v *ir.Var, _ effect) { a.broken = a.broken || changed[v] }).expr(loop.Cond, reads)
	}
	maps.Copy(now, changed)
	if a.wide[s] && is[*ir.Loop](s) {
		a.inLanes = true
		defer func() { a.inLanes = false }()
	}
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { a.list(*list, maps.Clone(now)) }})
}

// usesAsScratch reports whether the iterations may all write and read the same part of one of the
// team's variables. Such a program lacks a private clause, but is right as long as one thread runs it.
func (t *inStep) usesAsScratch(loop *ir.Loop) bool {
	effects, varies := effectsIn(loop.Body), map[*ir.Var]bool{}
	for _, r := range loop.Ranges {
		varies[r.Var] = true
	}
	anyVaries := func(es ...ir.Expr) bool {
		return slices.ContainsFunc(es, func(e ir.Expr) bool { return ir.Contains(e, func(x ir.Expr) bool { return varies[ir.Named(x)] }) })
	}
	return holds(loop.Body, func(s ir.Stmt) bool {
		var targets []ir.Expr
		switch s := s.(type) {
		case *ir.Assign:
			targets = []ir.Expr{s.To}
			if v := ir.Named(s.To); v != nil && !t.common[ir.Root(s.To)] && anyVaries(s.From) {
				varies[v] = true
			}
		case *ir.Do:
			varies[ir.Root(s.Var)] = anyVaries(s.From)
		case *ir.CallStmt:
			for i, arg := range s.Call.Args {
				if argumentEffect(s.Call.Iface(), i)&writes != 0 && !t.counters[ir.Root(arg)] {
					targets = append(targets, arg)
				}
			}
		}
		return slices.ContainsFunc(targets, func(e ir.Expr) bool { return t.common[ir.Root(e)] && effects[ir.Root(e)]&reads != 0 && !anyVaries(e) })
	})
}

// updatesOneElement reports whether all the iterations add to one element of mapped data, as c(j) = c(j) + a(i, j)
// does in a loop over i. Such a loop is not independent, whatever its directive says, but is right on one thread.
func (r *region) updatesOneElement(loop *ir.Loop) bool {
	effects, own := effectsIn(loop.Body), declaredIn(stmts(loop))
	return holds(loop.Body, func(s ir.Stmt) bool {
		a, ok := s.(*ir.Assign)
		if !ok || ir.Parent(a.To) == nil || ir.Root(a.To) == nil || !r.isMapped(ir.Root(a.To)) {
			return false
		}
		varies := ir.Contains(a.To, func(e ir.Expr) bool {
			_, isCall := e.(*ir.Call)
			x, isVar := e.(*ir.VarRef)
			return isCall || isVar && x.Var != ir.Root(a.To) && (own[x.Var] || effects[x.Var]&writes != 0)
		})
		return !varies && ir.Contains(a.From, func(e ir.Expr) bool { return ir.SameExpr(e, a.To) })
	})
}
