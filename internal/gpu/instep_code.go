package gpu

import "ferry/internal/ir"

// list rewrites serial code for the threads of the block.
func (t *inStep) list(p place, list []ir.Stmt) (out []ir.Stmt) {
	var guard *ir.If // of the statement before, if that had one
	add := func(s ir.Stmt) {
		if !isBarrier(s) || len(out) == 0 || !isBarrier(out[len(out)-1]) {
			out = append(out, s)
		}
	}
	guarded := func(s ir.Stmt) {
		if guard == nil || out[len(out)-2] != ir.Stmt(guard) {
			guard = when(isFirstThread())
			add(barrier())
			out = append(out, guard, barrier())
		}
		guard.Then = append(guard.Then, s)
	}
	for _, s := range list {
		turn, isTurn := s.(*ir.Exclusive)
		switch {
		case t.wide[s]:
			add(barrier())
			out = append(out, t.runWide(p, s), barrier())
		case isTurn && turn.Across == ir.AcrossTeams && p.concurrent:
			add(p.stmt(s))
		case t.isJoint(s):
			add(t.runJoint(p, s))
			if d, ok := s.(*ir.Declare); ok && t.common[d.Var] && d.Var.IsIndirect() {
				guarded(nullify(d.Var))
			}
		case t.isRepeated(s):
			add(p.stmt(s))
		default:
			guarded(p.stmt(s))
		}
	}
	return out
}

func (t *inStep) runJoint(p place, s ir.Stmt) ir.Stmt {
	var pooled scope
	turn, isTurn := s.(*ir.Exclusive)
	if isTurn {
		for a := range ir.All[*ir.Assign](turn.Body) {
			if c, ok := asCombination(a); ok && t.partials[ir.Root(c.partial)] {
				pooled.add(reduceInBlock(t.inBlock, t.size, c.op, c.partial))
			}
		}
	}
	ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { *list = t.list(p, *list) }})
	if isTurn {
		return pooled.end(turn.Body...)
	}
	if loop, ok := s.(*ir.Loop); ok {
		return p.share(loop)
	}
	return s
}

func (t *inStep) runWide(p place, s ir.Stmt) ir.Stmt {
	all := p
	all.threads = &crew{threadIndex(), t.size}
	var body []ir.Stmt
	switch s := s.(type) {
	case *ir.Loop:
		p.rewrite(&s.Body)
		s.Levels |= ir.AcrossThreads
		return t.reconciled(all.share(s), t.lent[s])
	case *ir.CallStmt:
		return jointCall(s)
	case *ir.Teams:
		relevel(s.Body, ir.AcrossTeams, ir.AcrossThreads)
		body = s.Body
	case *ir.Parallel:
		body = s.Body
	}
	var code scope
	if is[*ir.Parallel](s) && needsState(body) {
		override(&code, threadState("threads"), t.size)
		override(&code, threadState("crew"), t.size)
		override(&code, threadState("level"), i32(1))
		enterTask(&code, ir.I64(0))
	}
	return code.end(block(all.rewritten(body)...))
}
