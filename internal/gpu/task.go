package gpu

import (
	"slices"
	"strings"

	"ferry/internal/ir"
)

// A GPU runs each task as soon as it can. stdlib/gpu/tasks.f90 keeps what a thread knows
// of its task in these words, which start as 0. A construct that leads to a routine
// that changes a setting or fulfils an event gets one thread in each team.
var taskStates = [...]string{"settings", "nesting", "events"}

func taskState(name string) ir.Expr { return ownVariable(name, ir.Int64) }

const taskPrefix = "ferry_task_"

// deferring lists the routines of the host's tasking that a GPU has too, for the tasks that an event may hold up.
var deferring = []string{taskPrefix + "create", taskPrefix + "event", taskPrefix + "start", taskPrefix + "data"}

func isTask(s ir.Stmt) bool {
	e, ok := s.(*ir.Exclusive)
	return ok && e.Kind == ir.AsTask
}

// enterTask gives the rest of a scope a task of its own, which inherits the settings.
func enterTask(code *scope, nesting ir.Expr) {
	override(code, taskState("settings"), taskState("settings"))
	override(code, taskState("nesting"), nesting)
}

// runTasksAtOnce replaces the calls of the host's tasking. One thread runs all of an ordered loop too.
func runTasksAtOnce(body []ir.Stmt) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if b, ok := s.(*ir.Block); ok {
			b.Body = openTask(b.Body)
		}
		replacement := s
		eachCall(s, func(call *ir.Call) {
			switch name := strings.TrimPrefix(call.Iface().LinkName, taskPrefix); {
			case strings.HasPrefix(name, "__kmpc_doacross_"):
				replacement = block()
			case name == call.Iface().LinkName:
			case slices.Contains([]string{"await", "yield", "publish", "withdraw"}, name):
				replacement = block()
			case slices.Contains([]string{"depend", "wait", "group_begin", "group_end"}, name):
				replacement = ir.RuntimeStmt(call.At, "ferry_omp_task_"+name, append([]ir.Expr{ir.SiteOf(call.At)}, call.Args...)...)
			}
		})
		return replacement
	})
}

// openTask replaces the call with which offload starts the body of a task.
func openTask(list []ir.Stmt) []ir.Stmt {
	if len(list) == 0 {
		return list
	}
	start, ok := list[0].(*ir.CallStmt)
	if !ok || start.Call.Iface().LinkName != taskPrefix+"at_once" {
		return list
	}
	var code scope
	final := code.let("final", start.Call.Args[0])
	if needsState(list[1:]) {
		// Each task around counts 2, and 1 is added within a final one.
		enterTask(&code, ir.Binary(ir.Or, ir.Plus(taskState("nesting"), ir.I64(2)), i64(final)))
	}
	return append(code, block(list[1:]...))
}

// carryTask lets the serial code of a target region that is several kernels go on as one task.
func (s *splitter) carryTask() {
	asks := false
	ir.Inspect(s.body.Body, func(stmt ir.Stmt) bool {
		asks = asks || calls(stmt, func(call *ir.Call) bool { return mayAsk(s.asking, call) })
		return !is[*ir.Teams](stmt)
	})
	if !asks || !s.openMP || !s.canSplit(s.body.Body) {
		return
	}
	for _, name := range taskStates {
		kept, _ := s.newBuffer(name, ir.Int64)
		s.task = append(s.task, kept)
		s.addSerial(set(kept, ir.I64(0)), set(taskState(name), ir.I64(0)))
	}
}

// withTask surrounds the code of a serial kernel by the loads and stores that carryTask asks for.
func (s *splitter) withTask(serial []ir.Stmt) []ir.Stmt {
	var loads, stores []ir.Stmt
	for i, kept := range s.task {
		loads, stores = append(loads, set(taskState(taskStates[i]), kept)), append(stores, set(kept, taskState(taskStates[i])))
	}
	return slices.Concat(loads, serial, stores)
}
