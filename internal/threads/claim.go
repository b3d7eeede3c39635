package threads

import "ferry/internal/ir"

// claimChunks has threads whose region is in this procedure take chunks from a counter, in a third of the time that libomp needs.
//
// The counter is never reset, since a thread may come to the loop again while another is still in it. Each
// time has its own stretch of values, and no thread leaves the loop before that stretch is used up.
func claimChunks(c *code, among *crew, loop *ir.Loop, chunk ir.Expr, part interval, run func(*code, interval)) {
	const line = 8 // words in a cache line, which the counter has to itself
	counter := ir.Element(among.starter.declare(ir.Temp("claimed", ir.Int64, ir.I64(2*line))), ir.I64(line))
	among.starter.set(counter, ir.I64(0))
	used := among.member.variable("used", ir.I64(0))
	first := c.pin("first", used)
	end := c.pin("end", ir.Plus(first, part.length()))
	c.set(used, end)

	chunk = c.pin("chunk", ir.Binary(ir.Min, chunk, part.length()))
	old := c.declare(ir.Temp("old", ir.Int64))
	start, size := ir.Binary(ir.Max, old, first), chunk
	if loop.Schedule == ir.Guided {
		size = ir.Binary(ir.Max, chunk, ir.Binary(ir.Div, ir.Minus(end, start), wide(among.size)))
	}
	stop := ir.Binary(ir.Min, ir.Plus(start, size), end)
	next := ir.Binary(ir.Max, old, stop)
	if loop.Schedule == ir.Dynamic && among.once[loop] {
		// It may overshoot, so an addition will do, which never has to be tried again.
		next = ir.Plus(old, chunk)
	}
	claim := func(c *code) { c.add(&ir.Atomic{Where: c.where(), Target: counter, Old: old, Value: next}) }
	claim(c)
	c.while(less(start, end), func(c *code) {
		shift := ir.Minus(part.start, first)
		run(c, interval{c.pin("start", ir.Plus(start, shift)), c.pin("end", ir.Plus(stop, shift))})
		claim(c)
	})
}

// noteSingleRuns adds the loops of a region that each thread comes to at most once.
func noteSingleRuns(body []ir.Stmt, once map[*ir.Loop]bool) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Label:
			return
		case *ir.Block:
			noteSingleRuns(s.Body, once)
		case *ir.Loop:
			once[s] = s.Levels&ir.AcrossTeams == 0
		}
	}
}
