package threads

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// offload hides the host's threads and teams from the body of a compute construct.
func (p place) offload(s *ir.Outline) ir.Stmt {
	c := codeFor(s)
	if traitsOf(s.Body).opaque {
		p.serialize(c, c.pin("in_parallel", inParallel(c.at)))
		startTeam(c, i32(0), i32(0))
	}
	inside := place{libomp: p.libomp, teams: alone(), threads: alone(), flow: p.flow}
	c.add(inside.rewritten(s.Body)...)
	s.Body = c.list
	return s
}

// joinTeam tells the procedures that the rest of the list calls which team they run in.
func joinTeam(c *code, number, size, outerLevels ir.Expr) {
	c.override(nil, state.Team(c.at), number)
	c.override(nil, state.Teams(c.at), size)
	c.override(nil, state.OuterLevels(c.at), outerLevels)
}

// startTeam is joinTeam for the first thread of a team, which is in no parallel region as far as the program knows.
func startTeam(c *code, number, size ir.Expr) {
	joinTeam(c, number, size, ir.Runtime(c.at, "ferry_count_levels", ir.Int32))
}

// league runs each team on one thread.
func (p place) league(s *ir.Teams) ir.Stmt {
	c, t := codeFor(s), traitsOf(s.Body)
	var worthIt ir.Expr = ir.Truth(true)
	if s.Spread && !t.opaque {
		worthIt = isWorthThreads(s.Body)
	}
	p.reach(c, abi.AtLeague, i32(1))
	switch {
	case s.Count != nil && !ir.IsInt(s.Count, 1):
		p.countedLeague(c, s, t, worthIt)
	case s.Count != nil || !s.Spread || isKnown(worthIt, false):
		p.team(c, s, t, alone())
	case p.helpers != nil:
		c.fork(both(p.helpers.hasOthers(), worthIt), t, func(c *code, threads *crew) { p.team(c, s, t, threads) }).Board = p.helpers.board
	default:
		c.fork(p.flow.allowsThreads(worthIt), t, func(c *code, threads *crew) { p.team(c, s, t, threads) })
	}
	p.reach(c, abi.AtLeague, i32(-1))
	return c.block()
}

// countedLeague deals the teams out to the threads one by one, so that teams whose numbers are close run at the same time.
func (p place) countedLeague(c *code, s *ir.Teams, t traits, worthIt ir.Expr) {
	number := ir.Temp("team", ir.Int32)
	teams := &crew{number: c.ref(number), size: c.pin("teams", ir.Binary(ir.Max, ir.As(ir.Int32, s.Count), i32(1))), starter: c}
	c.fork(both(teams.hasOthers(), worthIt), t, func(c *code, threads *crew) {
		mine := ir.Range{Var: number, From: threads.number, To: ir.Minus(teams.size, i32(1)), Step: threads.size}
		c.add(&ir.Loop{Where: s.Where, Ranges: []ir.Range{mine}, Body: c.nested(func(c *code) { p.team(c, s, t, teams) })})
	})
}

func (p place) team(c *code, s *ir.Teams, t traits, teams *crew) {
	p.reach(c, abi.AtTeam, teams.number)
	if t.opaque {
		if !teams.isAlone() {
			p.serialize(c, nil)
		}
		startTeam(c, teams.number, teams.size)
		askOnce(c, s.Body)
	}
	inside := place{libomp: p.libomp, teams: teams, threads: alone(), spread: s.Spread && s.Count == nil, flow: p.flow}
	c.nest(inside.rewritten(s.Body))
}

func (p place) parallel(s *ir.Parallel) ir.Stmt {
	c, t := codeFor(s), traitsOf(s.Body)
	dropFinalBarrier(s.Body)
	giveTasksAParent(s.Body)
	wanted, requested := c.pin("wanted", s.If), c.pin("requested", s.Threads)
	inside := place{libomp: p.libomp, teams: p.teams, threads: alone(), spread: p.spread, flow: p.flow}
	var cond ir.Expr
	switch {
	case s.Elastic && p.spread && p.threads.isAlone():
		// The teams have the cores.
		cond = ir.Truth(false)
	case s.Elastic && !t.opaque && !t.dispatches:
		cond, wanted = c.pin("fork", both(wanted, isWorthThreads(s.Body))), nil
	}
	if isKnown(cond, false) {
		c.nest(inside.rewritten(s.Body))
		return c.block()
	}
	var number, size, levels ir.Expr
	if t.opaque {
		number, size, levels = c.pin("team", state.Team(c.at)), c.pin("teams", state.Teams(c.at)), c.pin("levels", state.OuterLevels(c.at))
	}
	var words, depth, hasTasks, taskless ir.Expr
	switch {
	case t.spawns:
		words, depth, hasTasks = crewsWords(c), c.pin("level", ir.Plus(level(c.at), i32(1))), c.pin("has_tasks", nonzero(state.HasTasks(c.at)))
	case t.callsPure:
		taskless = c.pin("taskless", ir.Negate(nonzero(state.HasTasks(c.at))))
	default:
		taskless = ir.Truth(true)
	}
	if p.teams == nil && sharesAcrossTeams(s.Body) {
		inside.teams = p.knownTeams(c)
	}
	if wanted != nil || requested != nil {
		c.when(cond, func(c *code) { p.request(c, wanted, requested) })
	}
	p.reach(c, abi.AtParallel, i32(1))
	c.fork(p.flow.allowsThreads(cond), t, func(c *code, threads *crew) {
		p.reach(c, abi.AtThread, threads.number)
		if t.opaque {
			joinTeam(c, number, size, levels)
			askOnce(c, s.Body)
		}
		inside.threads, threads.taskless = threads, taskless
		noteSingleRuns(s.Body, threads.once)
		if t.spawns {
			c.override(nil, state.Crew(c.at), words)
			c.override(nil, state.CrewLevel(c.at), state.AsCrewLevel(depth))
			c.override(nil, state.Claimed(c.at), ir.I64(0))
			// The join waits for tasks too, but by then the variables of each thread are gone.
			c.when(hasTasks, func(c *code) { c.add(p.call(c.at, "taskgroup")) })
			s.Body = append(s.Body, &ir.If{Where: s.Where, Cond: hasTasks, Then: []ir.Stmt{p.call(c.at, "end_taskgroup")}})
		}
		c.nest(inside.rewritten(s.Body))
	})
	p.reach(c, abi.AtParallel, i32(-1))
	return c.block()
}

// These are offsets in state.Crew, which starts with the ticket for taking turns.
const (
	crewsCounter = cacheLine * layout.Word
	crewsStripes = 2 * stripeWords * layout.Word
)

func crewsWords(c *code) (address ir.Expr) {
	words := c.declare(ir.Temp("crew", ir.Int64, ir.I64((2+mostStripes)*stripeWords)))
	clearStripes(c, words, 1+crewsStripes/layout.Word)
	c.set(ir.Element(words, ir.I64(1)), ir.I64(0))
	c.set(ir.Element(words, ir.I64(1+cacheLine)), ir.I64(0))
	return c.pin("crew", ir.Ask(ir.AddressOf, words))
}

// request sets the size of the next team. One that is not wanted is a region all the same, of one thread.
func (p place) request(c *code, wanted, requested ir.Expr) {
	push := func(n ir.Expr) []ir.Stmt {
		if n == nil {
			return nil
		}
		return []ir.Stmt{p.call(c.at, "push_num_threads", ir.As(ir.Int32, n))}
	}
	if wanted == nil {
		c.add(push(requested)...)
		return
	}
	c.add(&ir.If{Where: c.where(), Cond: wanted, Then: push(requested), Else: push(i32(1))})
}

func newFork() *ir.Fork {
	return &ir.Fork{Thread: ir.Temp("thread", ir.Int32), Threads: ir.Temp("threads", ir.Int32)}
}

// fork has a team of threads run what write writes, in the address space of the thread that starts them.
func (c *code) fork(cond ir.Expr, t traits, write func(*code, *crew)) *ir.Fork {
	f := newFork()
	if !isKnown(cond, true) {
		f.If = cond
	}
	inner := &code{at: c.at}
	if t.needsSpace {
		space := c.pin("space", ir.Pick(state.SeparateMemory(c.at), state.Space(c.at), i32(0)))
		inner.override(nonzero(space), state.Space(c.at), space)
	}
	body := c.nested(func(body *code) {
		write(body, &crew{number: c.ref(f.Thread), size: c.ref(f.Threads), starter: c, member: body, once: map[*ir.Loop]bool{}})
	})
	if t.usesCopies {
		// An Outline looks the copies up as it starts, and a worker has only just learned its space.
		body = []ir.Stmt{&ir.Outline{Where: c.where(), Body: body}}
	}
	c.add(&ir.Outline{Where: c.where(), Fork: f, Body: append(inner.list, body...)})
	return f
}

func sharesAcrossTeams(body []ir.Stmt) bool {
	for l := range ir.All[*ir.Loop](body) {
		if l.Levels&ir.AcrossTeams != 0 {
			return true
		}
	}
	return false
}

// dropFinalBarrier removes a barrier that the join follows at once. After an earlier
// barrier a thread may be reading another's variables, which the final one keeps alive.
func dropFinalBarrier(body []ir.Stmt) {
	if len(slices.Collect(ir.All[*ir.Barrier](body))) != 1 {
		return
	}
	for len(body) > 0 && !slices.ContainsFunc(body, isDefer) {
		last := &body[len(body)-1]
		switch s := (*last).(type) {
		case *ir.Block:
			body = s.Body
			continue
		case *ir.Barrier:
			*last = &ir.Block{Where: s.Where}
		}
		return
	}
}

func isDefer(s ir.Stmt) bool {
	_, ok := s.(*ir.Defer)
	return ok
}
