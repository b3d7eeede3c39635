// Package threads gives the parallel operations to libomp's threads.
//
// It takes loop-level IR. Afterwards no Teams, Parallel, Pipeline, Exclusive or Barrier
// remains, a Loop is shared across lanes at most, and each place that starts
// threads is an Outline with a Fork. How work is divided depends on the numbers
// of teams and threads and on the size of the work, never on timing, unless a
// schedule asks for that.
package threads

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

// Run replaces the parallel operations of p. If p is checked, each thread tells the checker how far it has got.
func Run(p *ir.Proc, checked bool) {
	place{libomp: &libomp{checked: checked}}.rewrite(&p.Body)
}

// A crew is the teams or the threads that run a region.
type crew struct {
	number, size ir.Expr // Int32
	// starter is the code that runs once before the crew starts. A crew of one has none.
	starter *code
	// member is the code that each thread starts with, and once has the loops that it cannot come to twice.
	member *code
	once   map[*ir.Loop]bool
	// taskless tests whether the threads make no tasks, and is nil if they may. Their barriers then share arrivals.
	taskless ir.Expr
	arrivals counter
	doacross *doacross
}

func alone() *crew { return &crew{number: i32(0), size: i32(1)} }

// isAlone reports whether c is known to have one member.
func (c *crew) isAlone() bool { return c != nil && ir.IsInt(c.size, 1) }

func (c *crew) hasOthers() ir.Expr { return ir.Binary(ir.Greater, c.size, i32(1)) }

// A place is what the constructs around a statement say about who runs it.
type place struct {
	*libomp
	// teams and threads are nil where they are those of the procedure's caller.
	teams, threads *crew
	// spread says that teams have taken all the cores, if the work is worth that.
	spread bool
	// inOrder says that one thread runs the iterations of the Ordered loop around, in order.
	inOrder bool
	// order is that of the Ordered loop around, if it has one.
	order *order
	// dispatched tests whether libomp deals out the iterations of that loop, if it has no order.
	dispatched ir.Expr
	// flow is that of the Pipeline around, if any.
	flow *flow
	// helpers are those of the workshare construct around, if any.
	helpers *helpers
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

func (p place) stmt(s ir.Stmt) ir.Stmt {
	switch s := s.(type) {
	case *ir.Outline:
		return p.offload(s)
	case *ir.Teams:
		return p.league(s)
	case *ir.Parallel:
		return p.parallel(s)
	case *ir.Pipeline:
		return p.pipeline(s)
	case *ir.Loop:
		return p.loop(s)
	case *ir.Exclusive:
		return p.exclusive(s)
	case *ir.Barrier:
		return p.barrier(s)
	case *ir.CallStmt:
		return p.doacrossCall(s)
	}
	ir.Parts(s, ir.Visitor{List: p.rewrite})
	return s
}

// knownTeams returns the teams that run this place, asking the runtime if need be.
func (p place) knownTeams(c *code) *crew {
	if p.teams != nil {
		return p.teams
	}
	return &crew{number: c.pin("team", state.Team(c.at)), size: c.pin("teams", ir.Binary(ir.Max, state.Teams(c.at), i32(1)))}
}

// knownThreads returns the threads that run this place, asking libomp if need be.
func (p place) knownThreads(c *code) *crew {
	if p.threads != nil {
		return p.threads
	}
	size := c.pin("threads", threadCount(c.at))
	return &crew{number: c.pin("thread", ir.Pick(less(i32(1), size), threadNumber(c.at), i32(0))), size: size}
}
