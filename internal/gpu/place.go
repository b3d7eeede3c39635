package gpu

import (
	"ferry/internal/ir"
	"ferry/internal/threads"
)

// A crew is the teams or the threads that run some code.
type crew struct{ number, size ir.Expr } // Int32

func alone() *crew { return &crew{i32(0), i32(1)} }

func (c *crew) isAlone() bool { return c != nil && ir.IsInt(c.size, 1) }

// A place is what the constructs around a statement say about who runs it.
type place struct {
	step *step // nil in a procedure
	// teams and threads are nil where they are those of the procedure's caller.
	// Threads that are not alone are all those of a block.
	teams, threads *crew
	// concurrent says that the teams are the blocks or threads of the grid.
	concurrent bool
}

func (p place) knownTeams() *crew {
	if p.teams != nil {
		return p.teams
	}
	return &crew{threadState("team"), threadState("teams")}
}

func (p place) knownThreads() *crew {
	if p.threads != nil {
		return p.threads
	}
	size := threadState("threads")
	return &crew{ir.Pick(less(i32(1), size), threadIndex(), i32(0)), size}
}

func (p place) rewrite(list *[]ir.Stmt) {
	for i, s := range *list {
		(*list)[i] = p.stmt(s)
	}
}

func (p place) rewritten(list []ir.Stmt) []ir.Stmt {
	p.rewrite(&list)
	return list
}

// stmt replaces the parallel operations in s. Those that start teams or threads get no more than the one that meets them.
func (p place) stmt(s ir.Stmt) ir.Stmt {
	switch s := s.(type) {
	case *ir.Teams:
		return p.teamsInTurn(s)
	case *ir.Parallel:
		return p.oneThread(s)
	case *ir.Loop:
		inside := p
		if s.Ordered {
			inside.threads = alone()
		}
		inside.rewrite(&s.Body)
		return p.share(s)
	case *ir.Exclusive:
		return p.exclusive(s)
	case *ir.Barrier:
		return p.barrier()
	}
	ir.Parts(s, ir.Visitor{List: p.rewrite})
	return s
}

func (p place) barrier() ir.Stmt {
	switch {
	case p.threads.isAlone():
		return block()
	case p.threads == nil:
		return when(less(i32(1), threadState("threads")), barrier())
	}
	return barrier()
}

// override gives a thread's state a value for the rest of a scope.
func override(code *scope, state, value ir.Expr) {
	saved := code.let("saved", state)
	code.add(set(state, value), &ir.Defer{Body: stmts(set(state, saved))})
}

func (p place) oneThread(s *ir.Parallel) ir.Stmt {
	var code scope
	code.fixed("unused", s.If)
	code.fixed("unused", s.Threads)
	if needsState(s.Body) {
		override(&code, threadState("threads"), i32(1))
		override(&code, threadState("level"), ir.Plus(threadState("level"), i32(1)))
		enterTask(&code, ir.I64(0))
	}
	p.threads = alone()
	return code.end(block(p.rewritten(s.Body)...))
}

func (p place) teamsInTurn(s *ir.Teams) ir.Stmt {
	p.concurrent = false
	if p.teams = alone(); s.Count == nil {
		return block(p.rewritten(s.Body)...)
	}
	var code scope
	size := code.let("teams", ir.Binary(ir.Max, ir.As(ir.Int32, s.Count), i32(1)))
	return code.end(counted(i32(0), size, i32(1), func(number ir.Expr) []ir.Stmt {
		var team scope
		override(&team, threadState("team"), number)
		override(&team, threadState("teams"), size)
		p.teams = &crew{number, size}
		return append(team, block(p.rewritten(s.Body)...))
	}))
}

func (p place) exclusive(s *ir.Exclusive) ir.Stmt {
	if s.Kind == ir.InTurn {
		return p.inTurn(s)
	}
	p.rewrite(&s.Body)
	switch s.Kind {
	case ir.AsTask:
		return threads.Task(s)
	case ir.Critical:
		return critical(s.Name, s.Body)
	case ir.Single, ir.Chosen:
		var filter ir.Expr = ir.I64(0)
		if s.Filter != nil {
			filter = i64(s.Filter)
		}
		return when(equal(i64(p.knownThreads().number), filter), s.Body...)
	default: // One thread runs all of an ordered loop.
		return block(s.Body...)
	}
}
