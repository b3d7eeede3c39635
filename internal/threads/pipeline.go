package threads

import (
	"math"

	"ferry/internal/ir"
	"ferry/internal/threads/state"
)

const (
	// LeastPipelined is the bytes, in all the arrays of a Pipeline, of which too little stays in the shared cache.
	LeastPipelined = 24 << 20
	// leastShareBytes for each thread overflow a core's own cache, in which stepBytes stay for a step or two.
	leastShareBytes = 2 << 20
	stepBytes       = 512 << 10
	// leastShare of rows for each thread leaves none waiting long for those with one more.
	leastShare = 16
	// mostRows keeps the arithmetic on rows from overflowing.
	mostRows = 1 << 40
)

// A flow is what the statements of a Pipeline need to know of how it runs.
type flow struct {
	// stepping tests whether the body runs in steps, and so starts no threads.
	stepping ir.Expr
	crew     *crew
	step     ir.Expr
	steps    ir.Expr
}

// allowsThreads narrows the condition for starting threads, which may be nil. So may f.
func (f *flow) allowsThreads(cond ir.Expr) ir.Expr {
	if f == nil {
		return cond
	}
	return both(cond, ir.Negate(f.stepping))
}

// A cutting divides the rows of a Pipeline into pieces, if that is worth it.
type cutting struct {
	*ir.Pipeline
	margin, lag        int64 // the greatest
	worthIt            ir.Expr
	first, rows, piece ir.Expr
}

// pipeline has each thread take its share of the rows through all the kernels, a piece at a time, while the cache still holds them.
// A kernel lags whole pieces behind those that it needs, so its pieces, and the bits, are the same in either direction.
// It leaves out a margin where two shares meet, and those seams run last.
func (p place) pipeline(s *ir.Pipeline) ir.Stmt {
	c := codeFor(s)
	cut := newCutting(c, s)
	started := ir.Temp("started", ir.Int32)
	stepping := nonzero(c.ref(started))
	// This leaves the copy that steps without any mapping, and the other as if there were no Pipeline.
	ir.EachExpr(s.Body, func(e *ir.Expr) {
		if state.IsSeparateMemory(*e) {
			*e = ir.Pick(stepping, ir.Truth(false), *e)
		}
	})
	c.fork(cut.worthIt, traits{}, func(c *code, among *crew) {
		p.flow = &flow{stepping: stepping, crew: among, step: c.variable("step", ir.I64(0)), steps: c.variable("steps", ir.I64(1))}
		mine := cut.shareOf(c, p.flow)
		windows := make([]window, len(s.Links))
		for i, link := range s.Links {
			windows[i] = confine(c, &link.Loop.Ranges[0])
		}
		c.while(less(p.flow.step, p.flow.steps), func(c *code) {
			c.when(stepping, func(c *code) { p.advance(c, cut, mine, windows) })
			c.nest(p.rewritten(s.Body))
			c.set(p.flow.step, ir.Plus(p.flow.step, ir.I64(1)))
		})
	}).Started = started
	return c.block()
}

func newCutting(c *code, s *ir.Pipeline) *cutting {
	zero := ir.I64(0)
	cut := &cutting{
		Pipeline: s, worthIt: c.variable("worth_it", ir.Truth(false)),
		first: c.variable("first", zero), rows: c.variable("rows", zero), piece: c.variable("piece", zero),
	}
	for i := range s.Links {
		// A loop that will not run may have limits that are not set.
		link := &s.Links[i]
		link.First, link.Last = within(wide(ir.Frozen(link.First)), -mostRows, mostRows), within(wide(ir.Frozen(link.Last)), -mostRows, mostRows)
		cut.margin, cut.lag = max(cut.margin, link.Margin), max(cut.lag, link.Lag)
	}
	var sum ir.Expr = zero
	for _, bytes := range s.RowBytes {
		sum = ir.Plus(sum, within(ir.Frozen(bytes), 0, leastShareBytes))
	}
	rowBytes := c.pin("bytes", within(sum, 1, leastShareBytes))
	// Small kernels pay for this test alone.
	isLarge := less(ir.I64(LeastPipelined), ir.Times(ir.Minus(s.Links[0].Last, s.Links[0].First), rowBytes))
	c.when(isLarge, func(c *code) { cut.decide(c, rowBytes) })
	return cut
}

func (cut *cutting) decide(c *code, rowBytes ir.Expr) {
	first, last := cut.Links[0].First, cut.Links[0].Last
	latestFirst, earliestLast := first, last
	for _, link := range cut.Links[1:] {
		first, latestFirst = ir.Binary(ir.Min, first, link.First), ir.Binary(ir.Max, latestFirst, link.First)
		last, earliestLast = ir.Binary(ir.Max, last, link.Last), ir.Binary(ir.Min, earliestLast, link.Last)
	}
	last = c.pin("last", last)
	c.set(cut.first, first)
	c.set(cut.rows, ir.Plus(ir.Minus(last, cut.first), ir.I64(1)))
	grain := ir.I64(cut.Grain)
	c.set(cut.piece, ir.Times(groupsIn(ir.I64(stepBytes), ir.Times(rowBytes, grain)), grain))
	share := c.pin("share", ir.Binary(ir.Div, cut.rows, wide(ir.Runtime(c.at, "omp_get_max_threads", ir.Int32))))
	// Loops over different rows would leave some threads idle.
	ragged := ir.Plus(ir.Minus(latestFirst, cut.first), ir.Minus(last, earliestLast))
	worthIt := ir.Negate(state.SeparateMemory(c.at))
	for _, cond := range []ir.Expr{
		less(ir.I64(-mostRows), cut.first), less(last, ir.I64(mostRows)), less(ir.I64(leastShareBytes), ir.Times(share, rowBytes)),
		less(ir.I64(leastShare+4*cut.margin), share), less(ir.Times(cut.piece, ir.I64(cut.lag+2)), share), less(ir.Times(ragged, ir.I64(4)), share),
	} {
		worthIt = both(worthIt, cond)
	}
	c.set(cut.worthIt, worthIt)
}

func within(e ir.Expr, least, most int64) ir.Expr {
	return ir.Binary(ir.Min, ir.Binary(ir.Max, e, ir.I64(least)), ir.I64(most))
}

// A share is one thread's rows. All have the same numbers of pieces and steps.
type share struct {
	interval
	pieces, backwards ir.Expr
}

func (cut *cutting) shareOf(c *code, f *flow) share {
	zero, among := ir.I64(0), f.crew
	mine := share{
		interval: interval{c.variable("start", zero), c.variable("end", zero)},
		pieces:   c.variable("pieces", zero), backwards: c.variable("backwards", ir.Truth(false)),
	}
	c.when(f.stepping, func(c *code) {
		all := blockOf(c, among, interval{cut.first, ir.Plus(cut.first, cut.rows)})
		c.set(mine.start, all.start)
		c.set(mine.end, all.end)
		c.set(mine.pieces, groupsIn(groupsIn(cut.rows, wide(among.size)), cut.piece))
		c.set(f.steps, ir.Plus(mine.pieces, ir.I64(cut.lag+min(cut.margin, 1))))
		atFarEnd := state.AtFarEnd(c.at)
		if cut.Reversible {
			c.set(mine.backwards, nonzero(atFarEnd))
		}
		c.set(atFarEnd, ir.Pick(mine.backwards, i32(0), i32(1)))
	})
	return mine
}

// A window is the least and the greatest index that a loop may run.
type window struct{ low, high ir.Expr }

// confine limits a range to a new window, which starts wide open.
func confine(c *code, r *ir.Range) window {
	most := int64(math.MaxInt64) >> (64 - 8*r.Var.Type.Kind)
	w := window{c.variable("low", ir.Int(r.Var.Type, -most-1)), c.variable("high", ir.Int(r.Var.Type, most))}
	r.From, r.To = ir.Binary(ir.Max, r.From, w.low), ir.Binary(ir.Min, r.To, w.high)
	return w
}

// show sets the window to those of some rows that are in a link, and so fit its index.
func (w window) show(c *code, link ir.Link, rows interval) {
	low := c.pin("low", ir.Binary(ir.Max, rows.start, link.First))
	high := c.pin("high", ir.Binary(ir.Min, ir.Minus(rows.end, ir.I64(1)), link.Last))
	c.set(w.low, ir.As(w.low.Type(), ir.Pick(less(high, low), ir.I64(1), low)))
	c.set(w.high, ir.As(w.low.Type(), ir.Pick(less(high, low), ir.I64(0), high)))
}

// advance sets the windows for this step.
func (p place) advance(c *code, cut *cutting, mine share, windows []window) {
	among, step := p.flow.crew, p.flow.step
	atSeam := c.pin("at_seam", ir.Binary(ir.Equal, step, ir.Plus(mine.pieces, ir.I64(cut.lag))))
	c.when(both(atSeam, among.hasOthers()), func(c *code) { c.add(p.call(c.at, "barrier")) })
	hasBefore, hasAfter := nonzero(among.number), less(ir.Plus(among.number, i32(1)), among.size)
	for i, link := range cut.Links {
		before, after := ir.Pick(hasBefore, ir.I64(link.Margin), ir.I64(0)), ir.Pick(hasAfter, ir.I64(link.Margin), ir.I64(0))
		done := ir.Minus(step, ir.I64(link.Lag))
		number := ir.Pick(mine.backwards, ir.Minus(ir.Minus(mine.pieces, ir.I64(1)), done), done)
		start := c.pin("start", ir.Plus(mine.start, ir.Times(number, cut.piece)))
		windows[i].show(c, link, interval{
			ir.Pick(atSeam, ir.Minus(mine.start, before), ir.Binary(ir.Max, start, ir.Plus(mine.start, before))),
			ir.Pick(atSeam, ir.Plus(mine.start, before), ir.Binary(ir.Min, ir.Plus(start, cut.piece), ir.Minus(mine.end, after))),
		})
	}
}

// inTurn has each thread carry its part of some reductions from step to step, so that they take turns only in the last. f may be nil.
func (f *flow) inTurn(s *ir.Exclusive) []ir.Stmt {
	if f == nil {
		return s.Body
	}
	c := codeFor(s)
	c.when(f.stepping, func(c *code) {
		for combine := range ir.All[*ir.Assign](s.Body) {
			op := combine.From.(*ir.Operation)
			part := op.Args[1]
			carried := f.crew.member.variable("carried", ir.Identity(op.Op, part.Type()))
			c.set(carried, ir.Binary(op.Op, carried, part))
			c.set(part, carried)
		}
	})
	c.when(ir.Binary(ir.Equal, ir.Plus(f.step, ir.I64(1)), f.steps), func(c *code) {
		takeTurns(c, f.crew, f.crew.starter.variable("ticket", i32(0)), s.Body)
	})
	return c.list
}

func (f *flow) atStart(c *code, body []ir.Stmt) {
	c.when(ir.Negate(nonzero(ir.Plus(f.step, wide(f.crew.number)))), func(c *code) { c.nest(body) })
}
