package gpu

import (
	"slices"

	"ferry/internal/ir"
)

// spreadThreads makes teams of the threads of each parallel construct that could then fill the GPU.
func (r *region) spreadThreads() {
	if holds(r.body.Body, isTask) {
		return // A task that is put off must run in the kernel that made it.
	}
	eachOpenStmt(r.body.Body, false, func(slot *ir.Stmt, _ bool) {
		if p, ok := (*slot).(*ir.Parallel); ok && r.canSpread(p) {
			relevel(p.Body, ir.AcrossThreads, ir.AcrossTeams)
			*slot = &ir.Teams{Where: p.Where, Spread: true, Body: p.Body}
		}
	})
}

// keepChangedCells gives the region its own copy of each outer pointer or allocatable that it may
// change. Every kernel starts from the host's parameters, and the change must reach the later ones.
func (r *region) keepChangedCells() {
	if !leadsToTeams(r.body.Body) {
		return
	}
	for _, p := range r.params {
		v := p.Var
		if p.Ambient || !v.IsIndirect() || !changesCell(r.body.Body, v) {
			continue
		}
		own := &ir.Var{Name: v.Name, At: v.At, Type: v.Type, Form: v.Form, Dims: v.Dims, Attrs: v.Attrs &^ (ir.IntentIn | ir.IntentOut | ir.Optional | ir.Shared)}
		if v.Type.Category == ir.Character && v.Type.Len == ir.Unknown {
			own.Attrs = own.Attrs&^ir.AssumedLen | ir.DeferredLen
		}
		var rename func(ir.Expr) ir.Expr
		rename = func(e ir.Expr) ir.Expr {
			if q, ok := e.(*ir.Query); ok && q.What == ir.IsPresent {
				return e
			}
			if x, ok := e.(*ir.VarRef); ok && x.Var == v {
				return ir.Ref(x.At, own)
			}
			return ir.MapOperands(e, rename)
		}
		ir.EachExpr(r.body.Body, func(e *ir.Expr) { *e = rename(*e) })
		r.body.Body = append(stmts(declare(own), &ir.PointAt{Pointer: ref(own), Target: ref(v)}), r.body.Body...)
	}
}

// sinkDeclarations moves each scalar that only one serial loop uses into it, where threads can have their own copies.
func sinkDeclarations(body []ir.Stmt) {
	slots, users := throughBlocks(body), map[*ir.Var][]*ir.Stmt{}
	for _, slot := range slots {
		for v := range effectsIn(stmts(*slot)) {
			users[v] = append(users[v], slot)
		}
	}
	sunk := map[*ir.Stmt][]ir.Stmt{}
	for _, slot := range slots {
		if d, ok := (*slot).(*ir.Declare); ok && isValueScalar(d.Var) && len(users[d.Var]) == 1 && isLoop(*users[d.Var][0]) {
			user := users[d.Var][0]
			sunk[user], *slot = append(sunk[user], d), block()
		}
	}
	for user, declarations := range sunk {
		*user = block(append(declarations, *user)...)
	}
}

// canSpread reports whether the threads of p could as well be teams, and so fill the GPU.
func (r *region) canSpread(p *ir.Parallel) bool {
	shares := false
	synchronizes := holds(p.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Loop:
			shares = shares || s.Levels&ir.AcrossThreads != 0
			return s.Ordered
		case *ir.Exclusive:
			return s.Kind != ir.InTurn && s.Kind != ir.Critical || s.Across == ir.AcrossThreads && !isReached(s, p.Body)
		}
		return is[*ir.Barrier](s) || is[*ir.Parallel](s)
	})
	return shares && !synchronizes && p.Threads == nil && p.If == nil && r.limit == nil && !r.asksIn(p.Body) && turnsIn(p.Body, ir.AcrossThreads) <= 1
}

// isReached reports whether list runs s once, with nothing but Blocks around it.
func isReached(s ir.Stmt, list []ir.Stmt) bool {
	slots := throughBlocks(list)
	return slices.ContainsFunc(slots, func(slot *ir.Stmt) bool { return *slot == s }) &&
		!slices.ContainsFunc(slots, func(slot *ir.Stmt) bool { return is[*ir.Label](*slot) })
}

func turnsIn(list []ir.Stmt, across ir.Level) (count int) {
	for s := range ir.All[*ir.Exclusive](list) {
		if s.Kind == ir.InTurn && s.Across == across {
			count++
		}
	}
	return count
}

// relevel hands the loops and reductions of one level to another.
func relevel(list []ir.Stmt, from, to ir.Level) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Loop:
			if s.Levels&from != 0 {
				s.Levels = s.Levels&^from | to
			}
		case *ir.Exclusive:
			if s.Across == from {
				s.Across = to
			}
		}
		return true
	})
}
