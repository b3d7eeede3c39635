package threads

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// spinsBeforeYield is how often a thread looks whether its turn has come before it offers its core to others.
const spinsBeforeYield = 64

// inCompany tests whether libomp has to be told. A region that stayed on the calling
// thread has no team of its own, and the call would act on that of the caller.
func (p place) inCompany() ir.Expr {
	if p.threads == nil {
		return nil
	}
	return p.threads.hasOthers()
}

// hasCompany tests whether other threads run this place, asking libomp if need be.
func (p place) hasCompany(c *code) ir.Expr {
	if p.threads == nil {
		return less(i32(1), threadCount(c.at))
	}
	return p.threads.hasOthers()
}

func (p place) barrier(s *ir.Barrier) ir.Stmt {
	c := codeFor(s)
	if p.threads == nil {
		c.add(ir.RuntimeStmt(c.at, "ferry_task_barrier"))
	}
	if !p.threads.isAlone() {
		c.when(p.inCompany(), p.meet)
		p.reach(c, abi.AfterBarrier, i32(0))
	}
	return c.block()
}

// meet waits for the other threads. Only libomp's barrier completes tasks, but the runtime's is several times as quick.
func (p place) meet(c *code) {
	var declined ir.Expr
	if among := p.threads; among != nil && among.taskless != nil {
		if among.arrivals.shared == nil {
			among.arrivals = among.newCounter("arrivals")
		}
		word, goal := among.arrivals.shared, among.arrivals.used
		c.set(goal, ir.Plus(goal, wide(among.size)))
		met := ir.Runtime(c.at, "ferry_quick_barrier", ir.Int32, ir.Ask(ir.AddressOf, word), ir.As(ir.Int32, goal), among.size)
		declined = ir.Negate(ir.Pick(among.taskless, nonzero(met), ir.Truth(false)))
	}
	c.when(declined, func(c *code) { c.add(p.call(c.at, "barrier")) })
}

func (p place) exclusive(s *ir.Exclusive) ir.Stmt {
	c := codeFor(s)
	if s.Kind == ir.AsTask {
		p.teams, p.threads, p.order = nil, alone(), nil
	}
	if s.Kind != ir.Leading {
		p.rewrite(&s.Body)
	}
	switch s.Kind {
	case ir.Leading:
		p.lead(c, s)
	case ir.InTurn:
		s.Body = p.flow.inTurn(s)
		p.inTurn(c, s)
	case ir.AtStart:
		p.flow.atStart(c, s.Body)
	case ir.InOrder:
		if p.order != nil {
			p.order.inTurn(c, s.Body)
			break
		}
		if !p.inOrder && !p.threads.isAlone() {
			p.ordered(c)
		}
		c.nest(s.Body)
	case ir.Critical:
		p.critical(c, s.Name, s.Body)
	case ir.Single:
		p.single(c, s.Body)
	case ir.Chosen:
		p.chosen(c, s)
	case ir.AsTask:
		return Task(s)
	}
	return c.block()
}

// Task outlines the code of a task. Its creator goes on meanwhile, so no outlined function may
// work on a copy of a variable that the task uses.
func Task(s *ir.Exclusive) ir.Stmt {
	own := map[*ir.Var]bool{}
	ir.Inspect(s.Body, func(s ir.Stmt) bool {
		ir.Parts(s, ir.Visitor{Declared: func(v *ir.Var) { own[v] = true }})
		return true
	})
	ir.EachExpr(s.Body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if ref, ok := e.(*ir.VarRef); ok && !own[ref.Var] && (ref.Var.Storage == ir.Local || ref.Var.Is(ir.ByValue)) {
				ref.Var.Attrs |= ir.Asynchronous
			}
			return true
		})
	})
	f := newFork()
	f.Task = true
	return &ir.Outline{Where: s.Where, Fork: f, Body: s.Body}
}

func (p place) ordered(c *code) {
	company := p.dispatched
	if company == nil {
		company = c.pin("company", p.hasCompany(c))
	}
	c.bracket(company, p.call(c.at, "ordered"), p.call(c.at, "end_ordered"))
}

func (p place) critical(c *code, name string, body []ir.Stmt) {
	lock := criticalName(c.at, name)
	// The runtime's quick path declines a lock that libomp has yet to make, or has made of another kind.
	quickOr := func(quick string, libomps ir.Stmt) ir.Stmt {
		return &ir.If{Where: c.where(), Cond: ir.Negate(nonzero(ir.Runtime(c.at, quick, ir.Int32, lock))), Then: []ir.Stmt{libomps}}
	}
	// This hint chooses a test-and-set lock. The default is a queue, which is ten times as slow under contention.
	const uncontended = 1
	c.bracket(nil, quickOr("ferry_critical_enter", p.call(c.at, "critical_with_hint", lock, i32(uncontended))),
		quickOr("ferry_critical_leave", p.call(c.at, "end_critical", lock)))
	c.nest(body)
}

func (p place) single(c *code, body []ir.Stmt) {
	if p.threads.isAlone() {
		c.nest(body)
		return
	}
	if p.threads != nil {
		// The first thread to come for the nth time raises the counter to n.
		taken, old := p.threads.newCounter("taken"), c.declare(ir.Temp("old", ir.Int64))
		c.set(taken.used, ir.Plus(taken.used, ir.I64(1)))
		c.add(&ir.Atomic{Where: c.where(), Target: taken.shared, Old: old, Value: ir.Binary(ir.Max, old, taken.used)})
		c.when(less(old, taken.used), func(c *code) { c.nest(body) })
		return
	}
	company := c.pin("company", p.hasCompany(c))
	c.when(ir.Pick(company, p.test(c.at, "single"), ir.Truth(true)), func(c *code) {
		c.nest(body)
		c.when(company, func(c *code) { c.add(p.call(c.at, "end_single")) })
	})
}

func (p place) chosen(c *code, s *ir.Exclusive) {
	filter, me := i32(0), threadNumber(c.at)
	if s.Filter != nil {
		filter = s.Filter
	}
	if p.threads != nil {
		me = p.threads.number
	}
	c.add(&ir.If{Where: s.Where, Cond: ir.Binary(ir.Equal, wide(me), wide(filter)), Then: s.Body})
}

func (p place) inTurn(c *code, s *ir.Exclusive) {
	among := alone()
	if s.Across&ir.AcrossTeams != 0 {
		among = p.teams
	} else if s.Across&ir.AcrossThreads != 0 {
		among = p.threads
	}
	switch {
	case among.isAlone():
		c.nest(s.Body)
	case among != nil && among.starter != nil:
		takeTurns(c, among, among.starter.variable("ticket", i32(0)), s.Body)
	case s.Across&ir.AcrossTeams != 0:
		// The teams of a caller have no ticket to pass.
		p.critical(c, "ferry.teams", s.Body)
	default:
		p.takeCallersTurns(c, s.Body)
	}
}

// takeCallersTurns is for threads that were started elsewhere. If that was in another language, they borrow a ticket from the first.
func (p place) takeCallersTurns(c *code, body []ir.Stmt) {
	among := p.knownThreads(c)
	own, address := c.variable("ticket", i32(0)), c.variable("address", state.Crew(c.at))
	borrows := c.pin("borrows", isForeign(c, among))
	c.when(borrows, func(c *code) {
		offered := ir.Pick(ir.Binary(ir.Equal, among.number, i32(0)), ir.Ask(ir.AddressOf, own), ir.NullAddress())
		c.set(address, p.entry(c.at, "copyprivate_light", ir.Pointer, offered))
	})
	takeTurns(c, among, ir.Load(ir.Int32, address), body)
	c.when(borrows, func(c *code) { c.add(p.call(c.at, "barrier")) })
}

// takeTurns passes a ticket from each member to the next. The last hands it back to the first, so the body may be met again.
func takeTurns(c *code, among *crew, ticket ir.Expr, body []ir.Stmt) {
	c.when(among.hasOthers(), func(c *code) { await(c, ticket, among.number) })
	c.nest(body)
	c.when(among.hasOthers(), func(c *code) {
		next := ir.Binary(ir.Rem, ir.Plus(among.number, i32(1)), among.size)
		c.add(&ir.Atomic{Where: c.where(), Target: ticket, Value: next, Sequential: true, OnlyReleases: true})
	})
}

// await waits until a word has a value. Without the pause, the loads that are under way delay the store that it waits for.
func await(c *code, word, value ir.Expr) {
	seen, spins := c.declare(ir.Temp("turn", word.Type())), c.variable("spins", i32(0))
	look := func(c *code) { c.add(&ir.Atomic{Where: c.where(), Target: word, Old: seen, Sequential: true}) }
	look(c)
	c.while(ir.Binary(ir.NotEqual, seen, value), func(c *code) {
		c.add(&ir.If{
			Where: c.where(), Cond: less(spins, i32(spinsBeforeYield)),
			Then: []ir.Stmt{ir.Set(c.at, spins, ir.Plus(spins, i32(1))), ir.RuntimeStmt(c.at, "llvm.x86.sse2.pause")},
			Else: []ir.Stmt{ir.RuntimeStmt(c.at, "sched_yield")},
		})
		look(c)
	})
}
