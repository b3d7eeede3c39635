package threads

import "ferry/internal/ir"

// giveTasksAParent makes an explicit task of a single or masked construct that ends a region and makes all its tasks, if
// those have dependences. libomp would otherwise keep their table with the thread, and clear it after every later region.
func giveTasksAParent(body []ir.Stmt) {
	last := len(body) - 1
	for last >= 0 && onlyWaits(body[last]) {
		last--
	}
	if last < 0 {
		return
	}
	maker, ok := body[last].(*ir.Exclusive)
	if !ok || maker.Kind != ir.Single && maker.Kind != ir.Chosen {
		return
	}
	if !calls(maker.Body, "ferry_task_depend") || knowsItsTask(maker.Body) {
		return
	}
	// Earlier tasks must stay the siblings of these.
	if before := traitsOf(body[:last]); before.spawns || before.callsPure {
		return
	}
	c := codeFor(maker)
	parent := c.variable("parent", ir.Runtime(c.at, "ferry_task_parent_begin", ir.Pointer))
	c.add(&ir.Defer{Where: c.where(), Body: []ir.Stmt{ir.RuntimeStmt(c.at, "ferry_task_parent_end", parent)}})
	c.nest(maker.Body)
	maker.Body = c.list
}

func onlyWaits(s ir.Stmt) bool {
	block, isBlock := s.(*ir.Block)
	_, isBarrier := s.(*ir.Barrier)
	return isBarrier || isBlock && len(block.Body) == 0
}

// knowsItsTask reports whether body, apart from the tasks that it makes, could tell which task runs it.
func knowsItsTask(body []ir.Stmt) (knows bool) {
	asks := func(e ir.Expr) bool {
		call, ok := e.(*ir.Call)
		return ok && !ignoresTask(call.Iface())
	}
	ir.Inspect(body, func(s ir.Stmt) bool {
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { knows = knows || ir.Contains(*e, asks) }})
		task, ok := s.(*ir.Exclusive)
		return !ok || task.Kind != ir.AsTask
	})
	return knows
}
