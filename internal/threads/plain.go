package threads

import (
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// MarkPlainTasks tells the runtime which tasks only compute and make other tasks. Such a task cannot
// tell whether libomp knows of it, so one that runs at once costs little more than a call.
func MarkPlainTasks(unit *ir.Unit) {
	g := callGraph{defined: map[string]*ir.Proc{}, nodes: map[*ir.Proc]*node{}}
	for _, p := range unit.Procs {
		g.defined[p.LinkName] = p
	}
	for _, p := range unit.Procs {
		ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
			task, ok := s.(*ir.Exclusive)
			if !ok || task.Kind != ir.AsTask {
				return s
			}
			own := g.summarize(task.Body)
			if !own.plain || slices.ContainsFunc(own.callees, func(callee *ir.Proc) bool { return !g.nodeOf(callee).plain }) {
				return s
			}
			kind := abi.PlainTask
			if slices.ContainsFunc(own.callees, func(callee *ir.Proc) bool { return g.nodeOf(callee).cycle == g.nodeOf(p).cycle }) {
				kind = abi.RecursiveTask
			}
			return &ir.Block{Where: task.Where, Body: []ir.Stmt{ir.RuntimeStmt(task.At, "ferry_task_plain", i32(int64(kind))), task}}
		})
	}
}

type callGraph struct {
	defined map[string]*ir.Proc
	nodes   map[*ir.Proc]*node
	open    []*node // those whose cycle is not yet known
}

// A summary says whether some statements are plain if the procedures of the file that they call are.
type summary struct {
	plain   bool
	callees []*ir.Proc
}

// A node is a procedure in Tarjan's search for the groups that call each other.
type node struct {
	plain         bool // with all that it leads to
	number, least int
	cycle         *node // the same for a whole group
}

func (g *callGraph) nodeOf(p *ir.Proc) *node {
	if n := g.nodes[p]; n != nil {
		return n
	}
	own, depth := g.summarize(p.Body), len(g.open)
	n := &node{plain: own.plain, number: len(g.nodes), least: len(g.nodes)}
	g.nodes[p], g.open = n, append(g.open, n)
	for _, callee := range own.callees {
		other := g.nodeOf(callee)
		if n.plain = n.plain && other.plain; other.cycle == nil {
			n.least = min(n.least, other.least)
		}
	}
	if n.least == n.number {
		for _, member := range g.open[depth:] {
			member.plain, member.cycle = n.plain, n
		}
		g.open = g.open[:depth]
	}
	return n
}

func (g *callGraph) summarize(body []ir.Stmt) summary {
	s := summary{plain: true}
	for stmt := range ir.All[ir.Stmt](body) {
		s.plain = s.plain && !concernsThreads(stmt)
	}
	ir.EachExpr(body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			call, ok := e.(*ir.Call)
			if !ok || ignoresTask(call.Iface()) {
				return true
			}
			if ref, named := call.Callee.(*ir.ProcRef); named && g.defined[ref.Proc.LinkName] != nil {
				s.callees = append(s.callees, g.defined[ref.Proc.LinkName])
			} else {
				s.plain = false
			}
			return true
		})
	})
	return s
}

func concernsThreads(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Outline, *ir.Teams, *ir.Parallel, *ir.Barrier:
		return true
	case *ir.Loop:
		return s.Levels&^ir.AcrossLanes != 0
	case *ir.Exclusive:
		return s.Kind != ir.AsTask && s.Kind != ir.Critical
	}
	return false
}

// ignoresTask reports whether a procedure does the same whichever task libomp thinks is running.
func ignoresTask(p *ir.Proc) bool {
	switch {
	case strings.HasPrefix(p.LinkName, "ferry_task_"):
		return true
	case isModelRoutine(p):
		return slices.Contains([]string{"omp_get_thread_num", "omp_get_num_threads", "omp_get_wtime"}, p.Name)
	}
	return p.Is(ir.Pure|ir.Library) && !strings.HasPrefix(p.LinkName, "__kmpc_")
}
