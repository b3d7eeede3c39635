package threads

import "ferry/internal/ir"

// A nest is a Loop whose limits have been evaluated.
type nest struct {
	*ir.Loop
	trips []ir.Expr // of each range
	total ir.Expr
}

func newNest(c *code, s *ir.Loop) *nest {
	n := &nest{Loop: s, total: ir.I64(1)}
	for i := range s.Ranges {
		r := &s.Ranges[i]
		r.From, r.To, r.Step = c.pin("from", r.From), c.pin("to", r.To), c.pin("step", r.Step)
		n.trips = append(n.trips, c.pin("trips", ir.TripCount(r.From, r.To, r.Step)))
		n.total = ir.Times(n.total, n.trips[i])
	}
	if len(s.Ranges) > 1 {
		n.total = c.pin("total", n.total)
	}
	return n
}

func (n *nest) all() interval { return interval{ir.I64(0), n.total} }

func (n *nest) markLast(c *code, cond ir.Expr) {
	if n.Last != nil {
		c.when(cond, func(c *code) { c.set(n.Last, ir.As(n.Last.Type(), ir.Truth(true))) })
	}
}

// run runs some of the iterations.
func (n *nest) run(c *code, part interval) {
	c.when(less(part.start, part.end), func(c *code) {
		n.markLast(c, ir.Binary(ir.Equal, part.end, n.total))
		if len(n.Ranges) == 1 {
			n.innermost(c, part)
		} else {
			n.odometer(c, part)
		}
	})
}

// innermost runs some iterations of the innermost range as a plain loop, which LLVM can vectorize.
func (n *nest) innermost(c *code, part interval) {
	r := n.Ranges[len(n.Ranges)-1]
	r.From, r.To = indexAt(r, part.start), indexAt(r, ir.Minus(part.end, ir.I64(1)))
	c.add(n.plainLoop(r, n.Body))
}

func (n *nest) plainLoop(r ir.Range, body []ir.Stmt) ir.Stmt {
	return &ir.Loop{
		Where: n.Where, Ranges: []ir.Range{r}, Body: body, Concurrent: n.Concurrent,
		Independent: n.Independent && !n.Ordered, Levels: n.Levels & ir.AcrossLanes,
	}
}

// indexAt returns the value of a range's index after k iterations. A narrow type may hold that and yet not k.
func indexAt(r ir.Range, k ir.Expr) ir.Expr {
	t := r.Var.Type
	t.Kind = max(t.Kind, ir.Int64.Kind)
	distance := ir.As(t, k)
	if r.Step != nil {
		distance = ir.Times(distance, ir.As(t, r.Step))
	}
	return ir.As(r.Var.Type, ir.Plus(ir.As(t, r.From), distance))
}

// odometer runs iterations of a collapsed nest row by row. It divides only to find where to start.
func (n *nest) odometer(c *code, part interval) {
	inner := len(n.Ranges) - 1
	counters := make([]ir.Expr, len(n.Ranges))
	counters[0] = c.variable("count", part.start)
	for d := inner; d > 0; d-- {
		counters[d] = c.variable("count", ir.Binary(ir.Rem, counters[0], n.trips[d]))
		c.set(counters[0], ir.Binary(ir.Div, counters[0], n.trips[d]))
	}
	left := c.variable("left", part.length())
	c.while(less(ir.I64(0), left), func(c *code) {
		for d, r := range n.Ranges[:inner] {
			c.set(c.declare(r.Var), indexAt(r, counters[d]))
		}
		row := c.pin("row", ir.Binary(ir.Min, ir.Minus(n.trips[inner], counters[inner]), left))
		n.innermost(c, interval{counters[inner], ir.Plus(counters[inner], row)})
		c.set(left, ir.Minus(left, row))
		n.carry(c, counters)
	})
}

// carry turns the last counter over to 0, and advances those before it.
func (n *nest) carry(c *code, counters []ir.Expr) {
	d := len(counters) - 2
	c.set(counters[d+1], ir.I64(0))
	c.set(counters[d], ir.Plus(counters[d], ir.I64(1)))
	if d > 0 {
		c.when(ir.Binary(ir.Equal, counters[d], n.trips[d]), func(c *code) { n.carry(c, counters[:d+1]) })
	}
}
