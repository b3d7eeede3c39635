package threads

import "ferry/internal/ir"

// An order passes the turn from each iteration of an Ordered loop to the next. It serves a loop whose
// region and ordered constructs are all in this procedure. Those of any other are libomp's to order.
type order struct {
	turn counter
	// mine is the turn of the thread's iteration, and passed says that it has had that.
	mine, passed ir.Expr
}

func (p place) newOrder(c *code, loop *ir.Loop) *order {
	if p.threads == nil || traitsOf(loop.Body).spawns {
		return nil
	}
	return &order{p.threads.newCounter("turn"), c.variable("mine", ir.I64(0)), c.variable("passed", ir.Truth(false))}
}

// inTurn runs body, which may be nil, in the iteration's turn.
func (o *order) inTurn(c *code, body []ir.Stmt) {
	await(c, o.turn.shared, o.mine)
	c.nest(body)
	c.add(&ir.Atomic{Where: c.where(), Target: o.turn.shared, Value: ir.Plus(o.mine, ir.I64(1)), Sequential: true, OnlyReleases: true})
	c.set(o.passed, ir.Truth(true))
}

// endIteration passes on a turn that the iteration has not used.
func (o *order) endIteration(c *code) {
	c.when(ir.Negate(o.passed), func(c *code) { o.inTurn(c, nil) })
	c.set(o.passed, ir.Truth(false))
	c.set(o.mine, ir.Plus(o.mine, ir.I64(1)))
}

// numbering returns run, with the turns of a part's iterations following those of the loop's earlier runs.
func (o *order) numbering(c *code, part interval, run func(*code, interval)) func(*code, interval) {
	shift := c.pin("shift", ir.Minus(o.turn.used, part.start))
	c.set(o.turn.used, ir.Plus(o.turn.used, part.length()))
	return func(c *code, chunk interval) {
		c.set(o.mine, ir.Plus(chunk.start, shift))
		run(c, chunk)
	}
}
