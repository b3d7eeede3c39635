package gpu

import (
	"slices"

	"ferry/internal/ir"
)

// share deals the iterations of a nest out in turn, so that adjacent threads touch adjacent elements.
func (p place) share(s *ir.Loop) ir.Stmt {
	teams, threads := alone(), alone()
	if s.Levels&ir.AcrossTeams != 0 {
		teams = p.knownTeams()
		hideGangs(s)
	}
	if s.Levels&ir.AcrossThreads != 0 {
		threads = p.knownThreads()
	}
	// A single loop would gain little, and take more registers.
	if p.step != nil && !p.step.wrapsIntegers && s.Levels&^ir.AcrossLanes != 0 && len(s.Ranges) > 1 {
		widenIndices(s)
	}
	if s.Levels&ir.AcrossTeams != 0 && p.concurrent {
		perBlock := p.step.threads
		if p.step.flat && len(s.Ranges) > 1 && s.Last == nil && s.Chunk == nil && s.TeamChunk == nil && !holds(s.Body, isLoop) {
			p.step.want(p.step.runCount(s.Ranges), perBlock)
			return dealRuns(s, teams)
		}
		if !p.step.flat && (threads.isAlone() || s.Ordered) {
			perBlock = ir.I64(1)
		}
		p.step.want(p.step.values.onHost(iterations(s.Ranges)), perBlock)
	}
	if s.Ordered && !threads.isAlone() {
		return when(equal(threads.number, i32(0)), deal(s, teams, alone()))
	}
	return deal(s, teams, threads)
}

// hideGangs has a gang routine that one iteration calls run all of its loops in that iteration's gang.
func hideGangs(s *ir.Loop) {
	isGangRoutine := func(call *ir.Call) bool { return call.Iface().Is(ir.GangRoutine) }
	if holds(s.Body, func(s ir.Stmt) bool { return calls(s, isGangRoutine) }) {
		var code scope
		override(&code, threadState("team"), i32(0))
		override(&code, threadState("teams"), i32(1))
		s.Body = append(code, block(s.Body...))
	}
}

func deal(s *ir.Loop, teams, threads *crew) ir.Stmt {
	if teams.isAlone() && threads.isAlone() && s.Last == nil {
		return &ir.Loop{Where: s.Where, Ranges: s.Ranges, Body: s.Body}
	}
	var code scope
	n := newNest(&code, s.Ranges)
	iteration := func(k ir.Expr) []ir.Stmt { return append(n.enter(k, s.Last), block(s.Body...)) }
	chunk := s.Chunk
	if s.Schedule != ir.Static {
		chunk = nil
	}
	if s.TeamChunk == nil {
		me := code.let("me", ir.Plus(ir.Times(i64(teams.number), i64(threads.size)), i64(threads.number)))
		all := &crew{number: me, size: code.let("all", ir.Times(i64(teams.size), i64(threads.size)))}
		return code.end(dealChunks(&code, all, chunk, ir.I64(0), n.total, eachOf(iteration), iteration))
	}
	return code.end(dealChunks(&code, teams, s.TeamChunk, ir.I64(0), n.total, func(start, end ir.Expr) ir.Stmt {
		var team scope
		return team.end(dealChunks(&team, threads, chunk, start, end, eachOf(iteration), iteration))
	}, nil))
}

func eachOf(iteration func(ir.Expr) []ir.Stmt) func(start, end ir.Expr) ir.Stmt {
	return func(start, end ir.Expr) ir.Stmt { return counted(start, end, ir.I64(1), iteration) }
}

// dealChunks gives a crew's members the chunks of an interval in turn, or its single iterations if there is no chunk.
func dealChunks(code *scope, among *crew, chunk, start, end ir.Expr, run func(start, end ir.Expr) ir.Stmt, one func(ir.Expr) []ir.Stmt) ir.Stmt {
	me, size := i64(among.number), i64(among.size)
	if chunk == nil {
		return counted(ir.Plus(start, me), end, size, one)
	}
	chunk = code.let("chunk", ir.Binary(ir.Max, ir.Binary(ir.Min, i64(chunk), ir.Minus(end, start)), ir.I64(1)))
	return counted(ir.Plus(start, ir.Times(me, chunk)), end, ir.Times(size, chunk), func(first ir.Expr) []ir.Stmt {
		return stmts(run(first, ir.Binary(ir.Min, ir.Plus(first, chunk), end)))
	})
}

func isLoop(s ir.Stmt) bool { return is[*ir.Do](s) || is[*ir.Loop](s) || is[*ir.While](s) }

// runShift is the logarithm of how many values of a nest's outermost index a thread takes at once.
// That is one unless the GPU is full without more, and a power of two, which spares each thread a division.
func runShift(total ir.Expr) ir.Expr {
	const plenty, longest = 1 << 20, 3
	var shift ir.Expr = ir.I64(0)
	for n := int64(1); n <= longest; n++ {
		shift = ir.Pick(less(total, ir.I64(plenty<<n)), shift, ir.I64(n))
	}
	return shift
}

func runsIn(trips, shift ir.Expr) ir.Expr {
	return ir.Binary(ir.ShiftRight, ir.Plus(trips, ir.Minus(ir.Binary(ir.ShiftLeft, ir.I64(1), shift), ir.I64(1))), shift)
}

// runCount returns how many runs dealRuns makes, as the host works it out, or nil.
func (s *step) runCount(ranges []ir.Range) ir.Expr {
	outer, inner := s.values.onHost(iterations(ranges[:1])), s.values.onHost(iterations(ranges[1:]))
	if outer == nil || inner == nil {
		return nil
	}
	return ir.Times(runsIn(outer, runShift(ir.Times(outer, inner))), inner)
}

// dealRuns shares a nest of short iterations so that a thread works out its inner indices, and
// most of each address, once for several of them. Otherwise that takes longer than the loads do.
func dealRuns(s *ir.Loop, teams *crew) ir.Stmt {
	var code scope
	n := newNest(&code, s.Ranges)
	outer, inner := nest{ranges: n.ranges[:1]}, nest{ranges: n.ranges[1:], trips: n.trips[1:]}
	var rowSize ir.Expr = ir.I64(1)
	for _, trips := range inner.trips {
		rowSize = ir.Times(rowSize, trips)
	}
	rowSize, shift := code.let("row_size", rowSize), code.let("shift", runShift(n.total))
	length, runs := ir.Binary(ir.ShiftLeft, ir.I64(1), shift), code.let("runs", ir.Times(runsIn(n.trips[0], shift), rowSize))
	return code.end(counted(i64(teams.number), runs, i64(teams.size), func(k ir.Expr) []ir.Stmt {
		var run scope
		row := run.let("row", ir.Binary(ir.Div, k, rowSize))
		run.add(inner.enter(ir.Minus(k, ir.Times(row, rowSize)), nil)...)
		first := ir.Times(row, length)
		return append(run, counted(first, ir.Binary(ir.Min, ir.Plus(first, length), n.trips[0]), ir.I64(1), func(k ir.Expr) []ir.Stmt {
			return append(outer.enter(k, nil), block(s.Body...))
		}))
	}))
}

// A nest is some ranges whose limits have been evaluated.
type nest struct {
	ranges []ir.Range
	trips  []ir.Expr
	total  ir.Expr
}

func newNest(code *scope, ranges []ir.Range) nest {
	n := nest{total: ir.I64(1)}
	for _, r := range ranges {
		r.From, r.To, r.Step = code.fixed("from", r.From), code.fixed("to", r.To), code.fixed("step", r.Step)
		trips := code.fixed("trips", ir.TripCount(r.From, r.To, r.Step))
		n.ranges, n.trips, n.total = append(n.ranges, r), append(n.trips, trips), ir.Times(n.total, trips)
	}
	n.total = code.fixed("total", n.total)
	return n
}

// enter declares the indices with their values in iteration k, and sets last, which may be nil, if that is the last.
func (n nest) enter(k, last ir.Expr) []ir.Stmt {
	var code scope
	if last != nil {
		code.add(when(equal(k, ir.Minus(n.total, ir.I64(1))), set(last, ir.As(last.Type(), ir.Truth(true)))))
	}
	for d, r := range slices.Backward(n.ranges) {
		position := k
		if d > 0 {
			k = code.let("outer", ir.Binary(ir.Div, position, n.trips[d]))
			position = ir.Minus(position, ir.Times(k, n.trips[d]))
		}
		t := r.Var.Type
		t.Kind = max(t.Kind, ir.Int64.Kind)
		if position = ir.As(t, position); r.Step != nil {
			position = ir.Times(position, ir.As(t, r.Step))
		}
		code.add(declare(r.Var), set(ref(r.Var), ir.Narrowed(r.Var.Type, ir.Plus(ir.As(t, r.From), position))))
	}
	return code
}
