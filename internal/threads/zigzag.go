package threads

import (
	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

const (
	// pieceBytes of each array are enough for the processor to find the stream and fetch ahead, and few enough for any cache.
	pieceBytes = 128 << 10
	// mostBytes of each array leave so little of themselves in the caches that the order no longer matters.
	mostBytes = 64 << 20
)

// sweep runs a member's block of a nest. If that is long, and may run in any order, it runs in pieces from the end at which the
// thread's last such loop stopped, since the caches still hold that end. The pieces are the same either way, and so are the bits.
func (n *nest) sweep(c *code, among *crew, part interval) {
	mine := blockOf(c, among, part)
	var allowed ir.Expr = ir.Truth(true)
	if n.Sweep.Declared {
		allowed = among.hasOthers()
	}
	whenLong := func(write func(c *code, stride ir.Expr)) {
		c.when(allowed, func(c *code) {
			capped := func(e ir.Expr) ir.Expr { return ir.Binary(ir.Min, e, ir.I64(mostBytes)) }
			stride := c.pin("stride", capped(ir.Binary(ir.Max, n.Sweep.Stride, ir.I64(1))))
			bytes := c.pin("bytes", ir.Times(capped(mine.length()), stride))
			c.when(ir.Binary(ir.And, less(ir.I64(2*pieceBytes), bytes), less(bytes, ir.I64(mostBytes))), func(c *code) { write(c, stride) })
		})
	}
	atFarEnd := state.AtFarEnd(c.at)
	if !n.Sweep.Reversible {
		whenLong(func(c *code, _ ir.Expr) { c.set(atFarEnd, i32(1)) })
		n.run(c, mine)
		return
	}
	piece := interval{c.variable("start", mine.start), c.variable("end", mine.end)}
	left, step := c.variable("pieces", ir.I64(1)), c.variable("step", ir.I64(0))
	each := ir.Binary(ir.Max, step, ir.Minus(ir.I64(0), step))
	moveBy := func(c *code, distance ir.Expr) {
		c.set(piece.start, ir.Plus(piece.start, distance))
		c.set(piece.end, ir.Binary(ir.Min, ir.Plus(piece.start, each), mine.end))
	}
	whenLong(func(c *code, stride ir.Expr) {
		grain := ir.I64(n.Sweep.Grain)
		c.set(step, ir.Times(groupsIn(ir.I64(pieceBytes), ir.Times(stride, grain)), grain))
		c.set(left, groupsIn(mine.length(), step))
		moveBy(c, ir.Pick(nonzero(atFarEnd), ir.Times(ir.Minus(left, ir.I64(1)), step), ir.I64(0)))
		c.when(nonzero(atFarEnd), func(c *code) { c.set(step, ir.Minus(ir.I64(0), step)) })
		c.set(atFarEnd, ir.Minus(i32(1), atFarEnd))
	})
	c.while(nonzero(left), func(c *code) {
		n.run(c, piece)
		moveBy(c, step)
		c.set(left, ir.Minus(left, ir.I64(1)))
	})
}

// groupsIn divides one positive number by another, and rounds up.
func groupsIn(count, size ir.Expr) ir.Expr {
	return ir.Plus(ir.Binary(ir.Div, ir.Minus(count, ir.I64(1)), size), ir.I64(1))
}
