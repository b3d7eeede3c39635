package threads

import (
	"math"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// An interval is the iterations numbered from start up to but without end, counted from 0 through a whole nest.
type interval struct{ start, end ir.Expr }

func (i interval) length() ir.Expr { return ir.Minus(i.end, i.start) }

// loop gives each team and each thread its share of a nest.
func (p place) loop(s *ir.Loop) ir.Stmt {
	acrossTeams := s.Levels&ir.AcrossTeams != 0 && !p.teams.isAlone()
	acrossThreads := s.Levels&ir.AcrossThreads != 0 && !p.threads.isAlone()
	c, inside := codeFor(s), p
	if s.Ordered {
		if inside.inOrder, inside.order = !acrossThreads, nil; acrossThreads {
			if inside.order = p.newOrder(c, s); inside.order == nil {
				inside.dispatched = c.pin("dispatched", p.hasCompany(c))
			}
		}
	}
	inside.rewrite(&s.Body)
	if !acrossTeams && !acrossThreads {
		return unshared(s)
	}
	n := newNest(c, s)
	chunk := chunkOf(c, s.Chunk)
	run := n.run
	teamChunk := chunk
	if s.Levels&ir.AcrossThreads != 0 {
		teamChunk = chunkOf(c, s.TeamChunk)
	}
	if acrossThreads {
		run = func(c *code, part interval) {
			p.within(c, abi.AtThreadLoop, func() { inside.shareAmongThreads(c, n, chunk, part) })
		}
	}
	if acrossTeams {
		teams := p.knownTeams(c)
		if traitsOf(s.Body).callsGangs {
			// The gangs are all in the dimension of this loop, which leaves one for each loop of the callee.
			c.override(nil, state.Team(c.at), i32(0))
			c.override(nil, state.Teams(c.at), i32(1))
		}
		if s.Sweep.Stride != nil && !acrossThreads {
			n.sweep(c, teams, n.all())
		} else {
			p.within(c, abi.AtTeamLoop, func() { shareStatically(c, teams, teamChunk, n.all(), p.chunks(abi.AtTeamChunk, run)) })
		}
	} else {
		run(c, n.all())
	}
	return c.block()
}

// unshared leaves a nest to the one thread that reaches it.
func unshared(s *ir.Loop) ir.Stmt {
	plain := &ir.Loop{
		Where: s.Where, Ranges: s.Ranges, Body: s.Body, Concurrent: s.Concurrent,
		Independent: s.Independent && !s.Ordered, Levels: s.Levels & ir.AcrossLanes, Advice: s.Advice,
	}
	if s.Last == nil {
		return plain
	}
	c := codeFor(s)
	n := newNest(c, s)
	n.markLast(c, less(ir.I64(0), n.total))
	c.add(plain)
	return c.block()
}

func chunkOf(c *code, size ir.Expr) ir.Expr {
	if size == nil {
		return nil
	}
	return c.pin("chunk", ir.Binary(ir.Max, wide(size), ir.I64(1)))
}

func (p place) shareAmongThreads(c *code, n *nest, chunk ir.Expr, part interval) {
	run := p.chunks(abi.AtThreadChunk, n.run)
	switch {
	case n.Ordered && p.order == nil:
		p.dispatchInOrder(c, n, chunk, part, run)
		return
	case n.Ordered:
		n.Body = append([]ir.Stmt{&ir.Block{Where: n.Where, Body: n.Body}}, c.nested(p.order.endIteration)...)
		run = p.order.numbering(c, part, run)
	}
	switch {
	case n.Schedule != ir.Static:
		p.shareOnDemand(c, n.Loop, chunk, part, run)
	case n.Sweep.Stride != nil:
		n.sweep(c, p.knownThreads(c), part)
	case !p.isChecked() && n.hasShortChunks(chunk):
		n.shareShortChunks(c, p.knownThreads(c), chunk, part)
	default:
		shareStatically(c, p.knownThreads(c), chunk, part, run)
	}
}

func (p place) dispatchInOrder(c *code, n *nest, chunk ir.Expr, part interval, run func(*code, interval)) {
	schedule := [...]int64{
		ir.Static: scheduleStaticChunked, ir.Dynamic: scheduleDynamic, ir.Guided: scheduleGuided, ir.FromEnvironment: scheduleRuntime,
	}[n.Schedule]
	if chunk == nil {
		if chunk = ir.I64(1); n.Schedule == ir.Static {
			schedule = scheduleStatic
		}
	}
	finish := &ir.If{Where: n.Where, Cond: p.dispatched, Then: []ir.Stmt{p.call(c.at, "dispatch_fini_8")}}
	n.Body = []ir.Stmt{&ir.Block{Where: n.Where, Body: n.Body}, finish}
	c.when(p.dispatched, func(c *code) { p.startDispatch(c, i32(schedule+scheduleOrdered), chunk, part) })
	more, dealt := p.nextDispatched(c)
	// A thread that is alone takes all as one chunk.
	untaken := c.variable("untaken", ir.Truth(true))
	c.while(ir.Pick(p.dispatched, more, untaken), func(c *code) {
		c.set(untaken, ir.Truth(false))
		run(c, interval{c.pin("start", ir.Pick(p.dispatched, dealt.start, part.start)), c.pin("end", ir.Pick(p.dispatched, dealt.end, part.end))})
	})
}

// shareStatically runs this member's share of part: one block, or chunks dealt out in turn.
func shareStatically(c *code, among *crew, chunk ir.Expr, part interval, run func(*code, interval)) {
	me, size := wide(among.number), wide(among.size)
	if chunk == nil {
		run(c, blockOf(c, among, part))
		return
	}
	// No chunk is longer than the loop, which keeps the products small.
	if n, constant := ir.IntValue(chunk); !constant || n > math.MaxInt32 {
		chunk = c.pin("chunk", ir.Binary(ir.Min, chunk, part.length()))
	}
	start := c.variable("start", ir.Plus(part.start, ir.Times(me, chunk)))
	c.while(less(start, part.end), func(c *code) {
		run(c, interval{start, c.pin("end", ir.Binary(ir.Min, ir.Plus(start, chunk), part.end))})
		c.set(start, ir.Plus(start, ir.Times(size, chunk)))
	})
}

// blockOf splits part into blocks that differ by one iteration at most, the longer ones first, as libomp does.
func blockOf(c *code, among *crew, part interval) interval {
	me, size := wide(among.number), wide(among.size)
	mine := interval{c.variable("start", part.start), c.variable("end", part.end)}
	// A small kernel is not to pay for a division.
	c.when(among.hasOthers(), func(c *code) {
		each := c.pin("each", ir.Binary(ir.Div, part.length(), size))
		extra := c.pin("extra", ir.Minus(part.length(), ir.Times(each, size)))
		boundary := func(k ir.Expr) ir.Expr {
			return ir.Plus(part.start, ir.Plus(ir.Times(k, each), ir.Binary(ir.Min, k, extra)))
		}
		c.set(mine.start, boundary(me))
		c.set(mine.end, boundary(ir.Plus(me, ir.I64(1))))
	})
	return mine
}
