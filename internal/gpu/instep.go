package gpu

import (
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// inStep runs a team on a block whose threads go through its serial code together.
//
// Every thread has its own copy of the team's plain scalars, and repeats the statements that only set
// those. The first thread alone runs any other statement, between barriers, and the variables that
// such a statement changes are in the block's memory. All threads then arrive together at each wide
// statement: a Parallel, a loop whose lanes they become, or a call of a procedure's joint form.
type inStep struct {
	*step
	// threads and requested, which is nil unless a clause gives a number, are as the host works them out.
	threads, requested ir.Expr
	// hasInnerLoops says that the threads gain more here than they would as teams of their own.
	hasInnerLoops bool

	wide     map[ir.Stmt]bool
	own      map[*ir.Var]bool       // declared outside the wide statements
	common   map[*ir.Var]bool       // those of own that are in the block's memory
	partials map[*ir.Var]bool       // of the reductions across lanes
	lent     map[*ir.Loop][]*ir.Var // see findLent
	counters map[*ir.Var]bool       // see shareCounters
	mentions map[*ir.Var]int
	unsafe   bool
}

// planInStep returns nil if a team has nothing for threads to share, or if they might not all agree.
func (s *step) planInStep(body []ir.Stmt) *inStep {
	t := &inStep{
		step: s, wide: map[ir.Stmt]bool{}, own: map[*ir.Var]bool{}, common: map[*ir.Var]bool{},
		partials: map[*ir.Var]bool{}, lent: map[*ir.Loop][]*ir.Var{}, counters: map[*ir.Var]bool{},
	}
	t.findWide(body)
	if len(t.wide) == 0 {
		return nil
	}
	t.mentions = mentionsIn(body)
	t.classify(body)
	t.shareCounters(body)
	for known := -1; known < len(t.common); {
		known = len(t.common)
		t.shareGuarded(body)
	}
	t.findLent(body)
	t.checkLanes(body)
	if t.unsafe || blockBytes(t.common) > gpuname.BlockMemory || !t.agrees(body) || !t.chooseThreads(body) {
		return nil
	}
	return t
}

// tinyLoop is the most iterations of an inner loop that are not worth a block.
const tinyLoop = 16

func (t *inStep) findWide(list []ir.Stmt) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Declare:
			t.own[s.Var] = !s.Var.IsStatic() && (s.Var.Storage != ir.Dummy || s.Var.Is(ir.ByValue))
		case *ir.CallStmt:
			if t.isJointCall(s) {
				t.wide[s], t.hasInnerLoops = true, true
			}
		case *ir.Parallel:
			if s.If == nil {
				t.wide[s] = true
				t.hasInnerLoops = t.hasInnerLoops || !holds(s.Body, isLoopAcrossTeams)
			}
			return false
		case *ir.Teams:
			if s.Spread && s.Count == nil && !t.asksIn(s.Body) {
				t.wide[s] = true
			}
			return false
		case *ir.Loop:
			if t.isLaneLoop(s) {
				t.wide[s] = true
				t.hasInnerLoops = t.hasInnerLoops || !isLoopAcrossTeams(s)
				return false
			}
		}
		return true
	})
}

func isLoopAcrossTeams(s ir.Stmt) bool {
	l, ok := s.(*ir.Loop)
	return ok && l.Levels&ir.AcrossTeams != 0
}

// isLaneLoop accepts a loop across lanes, and one across teams that has none inside it.
func (t *inStep) isLaneLoop(s ir.Stmt) bool {
	l, ok := s.(*ir.Loop)
	if !ok || !l.Independent || l.Levels == 0 || l.Last != nil {
		return false
	}
	if isLoopAcrossTeams(l) {
		return !holds(l.Body, func(s ir.Stmt) bool { return t.isLaneLoop(s) || is[*ir.Parallel](s) || t.isJointCall(s) })
	}
	return t.suitsLanes(l)
}

func (r *region) suitsLanes(l *ir.Loop) bool {
	trips, constant := ir.IntValue(iterations(l.Ranges))
	return (!constant || trips > tinyLoop) && !r.updatesOneElement(l)
}

// chooseThreads gives the block the size that the clauses ask for, if the host can tell it.
func (t *inStep) chooseThreads(body []ir.Stmt) bool {
	var requested ir.Expr
	for s := range t.wide {
		if p, ok := s.(*ir.Parallel); ok && p.Threads != nil {
			threads := t.values.onHost(p.Threads)
			if threads == nil || requested != nil && !ir.SameExpr(requested, threads) {
				return false
			}
			requested = threads
		}
	}
	t.requested = requested
	limit := t.values.onHost(t.limit)
	switch {
	case t.limit != nil && limit == nil:
		return false
	case requested != nil && limit != nil:
		requested = ir.Binary(ir.Min, i64(requested), i64(limit))
	case limit != nil:
		requested = limit
	case requested == nil:
		requested = t.threadsForTeam(body)
	}
	t.threads = clamped(requested, gpuname.MaxThreads)
	return true
}

func (t *inStep) holdsWide(s ir.Stmt) bool {
	return holds(stmts(s), func(s ir.Stmt) bool { return t.wide[s] })
}

// isJoint reports whether all threads run s itself, and go on to the statements in it.
func (t *inStep) isJoint(s ir.Stmt) bool {
	if is[*ir.Block](s) || is[*ir.Defer](s) || is[*ir.Declare](s) || is[*ir.Label](s) || is[*ir.Goto](s) {
		return true
	}
	if turn, ok := s.(*ir.Exclusive); ok {
		t.unsafe = t.unsafe || turn.Kind != ir.InTurn && t.holdsWide(s)
		return turn.Across == acrossOwnLanes
	}
	if t.holdsWide(s) {
		return true
	}
	jumps := jumpsIn(stmts(s))
	for label := range ir.All[*ir.Label](stmts(s)) {
		delete(jumps, label)
	}
	return len(jumps) > 0
}

// isRepeated reports whether each thread can run all of s for itself.
func (t *inStep) isRepeated(s ir.Stmt) bool {
	inner := declaredIn(stmts(s))
	return !holds(stmts(s), func(s ir.Stmt) bool { return !t.changesOnlyCopies(s, inner) })
}

// changesOnlyCopies reports whether s itself changes nothing but what each thread has its own copy of.
func (t *inStep) changesOnlyCopies(s ir.Stmt, inner map[*ir.Var]bool) bool {
	switch s := s.(type) {
	case *ir.Assign:
		if ir.Root(s.To) == nil {
			return false
		}
	case *ir.Block, *ir.Declare, *ir.Defer, *ir.If, *ir.Switch, *ir.Do, *ir.While, *ir.Loop, *ir.Label, *ir.Goto, *ir.Associate:
	default:
		return false
	}
	fine := !calls(s, func(call *ir.Call) bool { return !call.Iface().Is(ir.Pure) })
	accessor(func(v *ir.Var, how effect) {
		if how&writes != 0 {
			fine = fine && isValueScalar(v) && v.Storage != ir.Associated && !t.common[v] && (t.own[v] || inner[v])
		}
	}).own(s)
	return fine
}

// walkJoint shows joint each statement that all threads run, and other each outermost one of the rest.
func (t *inStep) walkJoint(list []ir.Stmt, joint, other func(ir.Stmt)) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		if !t.wide[s] && t.isJoint(s) {
			joint(s)
			return true
		}
		other(s)
		return false
	})
}

// classify keeps in own only what the threads declare together, and puts its aggregates in the block's memory.
func (t *inStep) classify(body []ir.Stmt) {
	declared := t.own
	t.own = map[*ir.Var]bool{}
	t.walkJoint(body, func(s ir.Stmt) {
		if d, ok := s.(*ir.Declare); ok && declared[d.Var] {
			if t.own[d.Var] = true; !isValueScalar(d.Var) {
				t.common[d.Var] = true
			}
		}
	}, func(ir.Stmt) {})
	accessor(func(v *ir.Var, how effect) {
		if t.own[v] && how&(locates|atomically) != 0 && isValueScalar(v) {
			t.common[v] = true
		}
	}).all(body)
	t.findSetups(body)
}

// findSetups finds each lane loop with the statements that make its private copies and reductions.
func (t *inStep) findSetups(list []ir.Stmt) {
	var wide []ir.Stmt
	slots := throughBlocks(list)
	for _, slot := range slots {
		if t.holdsWide(*slot) {
			wide = append(wide, *slot)
		}
	}
	if len(wide) == 1 && t.wide[wide[0]] && is[*ir.Loop](wide[0]) {
		t.setUp(wide[0].(*ir.Loop), slots)
		return
	}
	for _, s := range list {
		if !t.wide[s] && t.holdsWide(s) {
			ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { t.findSetups(*inner) }})
		}
	}
}

func (t *inStep) setUp(loop *ir.Loop, around []*ir.Stmt) {
	inside, effects := mentionsIn(loop.Body), effectsIn(loop.Body)
	for _, slot := range around {
		switch s := (*slot).(type) {
		case *ir.Declare:
			v := s.Var
			// The program's own array is the team's, unless only the loop uses it. One that the compiler made may be a lane's.
			elsewhere := inside[v] < t.mentions[v]
			if t.common[v] && isDivided(v, loop) {
				continue
			}
			if t.common[v] && effects[v]&(writes|locates) != 0 && effects[v]&atomically == 0 && (!elsewhere || v.Is(ir.Synthetic)) {
				t.unsafe = t.unsafe || elsewhere
				delete(t.common, v)
				delete(t.own, v)
			}
		case *ir.Exclusive:
			for a := range ir.All[*ir.Assign](s.Body) {
				const resetAndCombined = 2
				c, ok := asCombination(a)
				if v := ir.Root(c.partial); ok && s.Across == acrossOwnLanes && isValueScalar(v) && effects[v]&writes != 0 && t.mentions[v] == inside[v]+resetAndCombined {
					t.partials[v] = true
				}
			}
		}
	}
}

// shareGuarded puts in the block's memory what the first thread or a Parallel changes.
func (t *inStep) shareGuarded(body []ir.Stmt) {
	t.walkJoint(body, func(ir.Stmt) {}, func(s ir.Stmt) {
		if t.wide[s] && is[*ir.Loop](s) || t.isRepeated(s) {
			return
		}
		for v, how := range effectsIn(stmts(s)) {
			if t.own[v] && how&writes != 0 {
				t.common[v] = true
			}
		}
	})
}

// checkLanes refuses control that the threads cannot repeat, and lanes that use one variable as a temporary.
func (t *inStep) checkLanes(body []ir.Stmt) {
	t.walkJoint(body, func(s ir.Stmt) {
		t.unsafe = t.unsafe || !is[*ir.Exclusive](s) && !t.changesOnlyCopies(s, nil)
	}, func(s ir.Stmt) {
		t.unsafe = t.unsafe || is[*ir.Rebind](s)
		loop, ok := s.(*ir.Loop)
		if !ok || !t.wide[s] {
			return
		}
		t.unsafe = t.unsafe || !t.changesOnlyCopies(s, nil) || t.asksIn(loop.Body) && isLoopAcrossTeams(s) || t.usesAsScratch(loop)
		inner, whole := declaredIn(loop.Body), map[*ir.Var]effect{}
		accessor(func(v *ir.Var, how effect) {
			// A gang's iterations may take turns with its own arrays.
			t.unsafe = t.unsafe || t.common[v] && how&writes != 0 && isLoopAcrossTeams(s)
			if how&(element|atomically) == 0 && v.Rank() == 0 && !inner[v] && t.hasOneCopy(v) {
				whole[v] |= how
			}
		}).all(loop.Body)
		// Gangs would race on one that is not the team's, so such a program does not count on order.
		for _, v := range t.borrowers.lentIn(loop) {
			if (!t.common[v] || t.counters[v]) && !isLoopAcrossTeams(s) {
				delete(whole, v)
			}
		}
		for _, how := range whole {
			t.unsafe = t.unsafe || how&(reads|writes) == reads|writes
		}
	})
	for v := range t.common {
		t.unsafe = t.unsafe || t.partials[v] || v.Storage == ir.Dummy
	}
}

// hasOneCopy reports whether all the threads mean the same storage by v.
func (t *inStep) hasOneCopy(v *ir.Var) bool {
	return t.common[v] || t.paramFor(v) != nil || v.IsStatic() || t.isPlaced(v) || !t.own[v] && (v.Storage == ir.Dummy || v.Is(ir.Shared))
}

func (r *region) isPlaced(v *ir.Var) bool {
	return slices.ContainsFunc(r.buffers, func(b buffer) bool { return b.v == v })
}

// blockBytes returns how much of a block's own memory some variables take.
func blockBytes(vars map[*ir.Var]bool) (total int64) {
	for v := range vars {
		if v.IsIndirect() {
			total += layout.RoundUp(layout.CellSize(v), 2*layout.Word)
			continue
		}
		total += layout.RoundUp(min(max(layout.SizeOf(v), layout.Word), gpuname.MaxSharedBytes), 2*layout.Word)
	}
	return total
}
