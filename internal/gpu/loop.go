package gpu

import "ferry/internal/ir"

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
		s.Ranges = widenIndices(s.Ranges, &s.Body)
	}
	if s.Levels&ir.AcrossTeams != 0 && p.concurrent {
		perBlock := p.step.threads
		if p.step.wantsPairs(s) {
			return p.step.dealPairs(s, teams)
		}
		if !p.step.flat && (threads.isAlone() || s.Ordered) {
			perBlock = ir.I64(1)
		}
		p.step.want(p.step.values.onHost(iterations(s.Ranges)), perBlock)
	}
	if s.Ordered && !threads.isAlone() {
		return when(equal(threads.number, i32(0)), p.step.deal(s, teams, alone()))
	}
	return p.step.deal(s, teams, threads)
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

// deal may be called on a nil step, which is a procedure's.
func (s *step) deal(l *ir.Loop, teams, threads *crew) ir.Stmt {
	if teams.isAlone() && threads.isAlone() && l.Last == nil {
		return &ir.Loop{Where: l.Where, Ranges: l.Ranges, Body: l.Body}
	}
	var code scope
	n := newNest(&code, l.Ranges, s)
	iteration := func(k ir.Expr) []ir.Stmt { return append(n.enter(k, l.Last), block(l.Body...)) }
	chunk := l.Chunk
	if l.Schedule != ir.Static {
		chunk = nil
	}
	if l.TeamChunk == nil {
		me := code.let("me", ir.Plus(ir.Times(i64(teams.number), i64(threads.size)), i64(threads.number)))
		all := &crew{number: me, size: code.let("all", ir.Times(i64(teams.size), i64(threads.size)))}
		return code.end(dealChunks(&code, all, chunk, ir.I64(0), n.total, eachOf(iteration), iteration))
	}
	return code.end(dealChunks(&code, teams, l.TeamChunk, ir.I64(0), n.total, func(start, end ir.Expr) ir.Stmt {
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

// wantsPairs reports whether each thread had better take two values of a nest's outermost index at once. It then has
// more loads in flight, and works out most of each address once. If the host cannot tell the size of the nest,
// the threads have several iterations anyway, and only a reduction, which has few loads, gains.
func (s *step) wantsPairs(l *ir.Loop) bool {
	return s.flat && len(l.Ranges) > 1 && hasFreeSchedule(l) && !holds(l.Body, isLoop) &&
		(s.reduces || s.values.onHost(iterations(l.Ranges)) != nil)
}

// dealPairs falls back on single iterations unless the GPU is full without them.
func (s *step) dealPairs(l *ir.Loop, teams *crew) ir.Stmt {
	const plenty = 2 << 20
	var code scope
	shift := ir.Pick(less(iterations(l.Ranges), ir.I64(plenty)), ir.I64(0), ir.I64(1))
	pairs := ir.Times(ir.Binary(ir.ShiftRight, ir.Plus(iterations(l.Ranges[:1]), shift), shift), iterations(l.Ranges[1:]))
	s.want(s.values.onHost(pairs), s.threads)
	n := newNest(&code, l.Ranges, s)
	if s.values.onHost(pairs) == nil { // The limits may be evaluated only once.
		shift = code.let("shift", ir.Pick(less(n.total, ir.I64(plenty)), ir.I64(0), ir.I64(1)))
		pairs = ir.Binary(ir.ShiftRight, ir.Plus(n.trips[0], shift), shift)
		for _, trips := range n.trips[1:] {
			pairs = ir.Times(pairs, trips)
		}
	}
	length, pairs := code.fixed("length", s.told("length", ir.Plus(shift, ir.I64(1)))), code.fixed("pairs", s.told("pairs", pairs))
	return code.end(counted(i64(teams.number), pairs, i64(teams.size), func(k ir.Expr) []ir.Stmt {
		var pair scope
		first, half := pair.let("first", ir.Times(n.enterInner(&pair, k), length)), ir.Temp("half", ir.Int32)
		count := pair.let("count", ir.As(ir.Int32, ir.Binary(ir.Min, length, ir.Minus(n.trips[0], first))))
		// LLVM unrolls this if the body is short.
		return append(pair, &ir.Loop{Ranges: []ir.Range{{Var: half, From: i32(0), To: i32(1)}}, Body: stmts(
			when(less(ref(half), count), append(setIndex(n.ranges[0], ir.Plus(first, i64(ref(half)))), block(l.Body...))...))})
	}))
}
