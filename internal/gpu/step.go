package gpu

import (
	"cmp"
	"fmt"
	"maps"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// A step is one kernel of a region, with how to launch it.
type step struct {
	*region
	*ir.Kernel
	// inBlock has the variables that are in the block's own memory.
	inBlock  map[*ir.Var]bool
	preamble []ir.Stmt
	code     ir.Stmt

	flags           abi.KernelFlags
	scratchPerBlock int64
	// blocks and threads are as the host works them out. blocks may be nil.
	blocks, threads ir.Expr
	// size is threads as the kernel knows it.
	size ir.Expr
	// flat says that each thread is a team of its own.
	flat bool
	// reduces says that the teams end with a reduction.
	reduces bool
	// wanted has the blocks that each loop across teams has work for, or nil where the host cannot tell.
	wanted []ir.Expr
	need   *need
	// number is the block's. If the step is ordered, blocks wait for those with lower numbers.
	number  ir.Expr
	ordered bool
	// yields says that a block has only one thread if the construct may change OpenMP's settings.
	yields bool
}

// numbered returns the code of a kernel that runs teams. A GPU may start blocks in any order, and leave
// some until others end. So those that wait for each other draw their numbers as they start.
func (s *step) numbered(teams *ir.Teams) ir.Stmt {
	var code scope
	s.number = code.let("block", blockIndex())
	body := s.league(teams)
	if !s.ordered {
		return code.end(body)
	}
	drawn, earlier := sharedTemp(&code, s.inBlock, "drawn", ir.Int32), code.let("earlier", i32(0))
	counter := loadAt(ir.Int32, ref(s.scratch), ir.I64(abi.ScratchHeader/2))
	return code.end(
		when(isFirstThread(),
			&ir.Atomic{Target: counter, Old: earlier, Value: combined(ir.Add, earlier, i32(1))}, set(drawn, earlier),
			when(equal(ir.Plus(earlier, i32(1)), blockCount()), &ir.Atomic{Target: counter, Value: i32(0)})),
		barrier(), set(s.number, drawn), body)
}

// league returns the code of a kernel that runs s.
//
// A team is a block if its threads have loops to share, and then the block runs in step (see inStep).
// Otherwise the threads of the whole grid are teams of one thread, and adjacent ones take adjacent iterations.
func (s *step) league(teams *ir.Teams) ir.Stmt {
	if scan := s.scans[teams]; scan != nil {
		s.flags, s.scratchPerBlock, s.ordered = abi.KernelZeroed, scan.slotBytes, true
		s.setThreads(ir.I64(gpuname.MaxThreads))
		s.remark(teams, "the whole grid runs this scan in one pass")
		return s.eachTeam(teams.Count, func(p place) []ir.Stmt {
			return stmts(declare(scan.tile), set(ref(scan.tile), p.teams.number), block(p.rewritten(teams.Body)...))
		})
	}
	free := teams.Spread && teams.Count == nil
	if free {
		s.collapse(&teams.Body)
	}
	team := s.planTeam(&teams.Body)
	s.need = s.needOf(teams.Body, nil)
	body := func(p place) []ir.Stmt { return append(s.introduce(p, teams.Body, i32(1)), p.rewritten(teams.Body)...) }
	switch {
	case team != nil && (!free || team.hasInnerLoops):
		s.yields = s.openMP && s.asksIn(teams.Body)
		s.setThreads(team.threads)
		s.need = s.needOf(teams.Body, team)
		maps.Copy(s.inBlock, team.common)
		s.remark(teams, "the threads of a block share the loops of each team or gang")
		body = func(p place) []ir.Stmt {
			return append(s.introduce(p, teams.Body, s.size), team.list(p, teams.Body)...)
		}
	case free:
		s.flat, s.reduces = true, turnsIn(teams.Body, ir.AcrossTeams) > 0
		if gangs := soleGangLoop(teams.Body); gangs != nil && len(gangs.Ranges) > 1 {
			s.remark(teams, fmt.Sprintf("the threads of the whole grid share this nest of %d loops", len(gangs.Ranges)))
		} else {
			s.remark(teams, "the threads of the whole grid share this loop")
		}
		s.setThreads(s.threadsForLoop(teams.Body))
	default:
		s.setThreads(ir.I64(1))
		if teams.At.IsValid() {
			s.remark(teams, "each team or gang runs this on one thread")
		} else {
			s.remark(teams, "one thread runs the serial code of this construct")
		}
	}
	if free {
		return s.everyTeam(body)
	}
	return s.eachTeam(teams.Count, body)
}

func (s *step) remark(teams *ir.Teams, text string) {
	s.remarks.Remark(cmp.Or(teams.At, s.body.At), "on a GPU, %s", text)
}

func (s *step) setThreads(threads ir.Expr) {
	s.threads, s.size, s.Threads = threads, register("threads"), gpuname.MaxThreads
	if n, constant := ir.IntValue(threads); constant && !s.yields {
		s.size, s.Threads = i32(n), n
	}
}

// everyTeam runs as many teams as the grid has room for.
func (s *step) everyTeam(body func(place) []ir.Stmt) ir.Stmt {
	var code scope
	teams := &crew{s.number, blockCount()}
	if s.flat {
		teams = &crew{code.let("team", ir.Plus(ir.Times(teams.number, s.size), threadIndex())), code.let("teams", ir.Times(teams.size, s.size))}
	}
	code.add(body(place{step: s, teams: teams, threads: alone(), concurrent: true})...)
	s.countBlocks()
	s.provideRoom()
	return code.end()
}

// eachTeam runs a given number of teams, or one if count is nil. If the host cannot
// tell how many that is, one block runs them one after the other.
func (s *step) eachTeam(count ir.Expr, body func(place) []ir.Stmt) ir.Stmt {
	p := place{step: s, teams: alone(), threads: alone()}
	s.flags, s.blocks = s.flags|abi.KernelExact, ir.I64(1)
	if count == nil || ir.IsInt(count, 1) {
		return block(body(p)...)
	}
	if blocks := s.values.onHost(count); blocks != nil {
		p.teams, p.concurrent, s.blocks = &crew{s.number, blockCount()}, true, ir.Binary(ir.Max, i64(blocks), ir.I64(1))
		code := block(body(p)...)
		s.flags &^= abi.KernelFew
		return code
	}
	var code scope
	size := code.let("teams", ir.Binary(ir.Max, ir.As(ir.Int32, count), i32(1)))
	return code.end(counted(i32(0), size, i32(1), func(number ir.Expr) []ir.Stmt {
		p.teams = &crew{number, size}
		return append(stmts(barrier()), body(p)...)
	}))
}

// introduce tells the procedures that body calls who runs them.
func (s *step) introduce(p place, body []ir.Stmt, limit ir.Expr) []ir.Stmt {
	if !needsState(body) {
		return nil
	}
	list := stmts(
		set(threadState("team"), p.teams.number), set(threadState("teams"), p.teams.size),
		set(threadState("threads"), i32(1)), set(threadState("limit"), limit),
		set(threadState("level"), i32(0)), set(threadState("crew"), i32(1)))
	for _, name := range taskStates {
		list = append(list, set(taskState(name), ir.I64(0)))
	}
	return list
}

// needsState reports whether list calls any procedure, since even a pure one may ask who runs it.
func needsState(list []ir.Stmt) bool {
	return holds(list, func(s ir.Stmt) bool {
		return calls(s, func(call *ir.Call) bool { return mayAsk(nil, call) || !call.Iface().Is(ir.Library) && !isBarrier(s) })
	})
}

// want notes that the teams share a nest, each of whose blocks takes perBlock iterations at a time.
// count is as the host works it out, or nil.
func (s *step) want(count, perBlock ir.Expr) {
	if count != nil {
		count = ceilingDiv(count, i64(perBlock))
	}
	s.wanted = append(s.wanted, count)
}

func iterations(ranges []ir.Range) ir.Expr {
	var total ir.Expr = ir.I64(1)
	for _, r := range ranges {
		total = ir.Times(total, ir.TripCount(r.From, r.To, r.Step))
	}
	return total
}

// sharedTemp declares a variable that the threads of a block share.
func sharedTemp(code *scope, shared map[*ir.Var]bool, name string, t ir.Type, extents ...ir.Expr) ir.Expr {
	v := ir.Temp(name, t, extents...)
	shared[v] = true
	code.add(declare(v))
	return ref(v)
}
