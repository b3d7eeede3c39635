package threads

import "ferry/internal/ir"

// shortChunk is the most iterations for which counting them takes a good part of the time to run them.
const shortChunk = 32

// hasShortChunks reports whether a static loop is fit for shareShortChunks.
func (n *nest) hasShortChunks(chunk ir.Expr) bool {
	r := n.Ranges[0]
	size, known := ir.IntValue(chunk)
	if !known || size > shortChunk {
		return false
	}
	if len(n.Ranges) > 1 || r.Var.Type.Kind < ir.Int32.Kind || r.Step != nil && !ir.IsInt(r.Step, 1) {
		return false
	}
	for s := range ir.All[ir.Stmt](n.Body) {
		switch s := s.(type) {
		case *ir.Block, *ir.Label:
		case *ir.Assign:
			if !s.To.Type().IsValue() {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// shareShortChunks is shareStatically with a loop of constant length, around a copy of the body, for all but the last chunk.
func (n *nest) shareShortChunks(c *code, among *crew, chunk ir.Expr, part interval) {
	r, me := n.Ranges[0], wide(among.number)
	t := r.Var.Type
	first, index := ir.Temp("first", t), ir.Temp(r.Var.Name, t)
	var body []ir.Stmt
	for s := range ir.All[*ir.Assign](n.Body) {
		body = append(body, ir.Set(s.At, ir.WithValue(s.To, r.Var, c.ref(index)), ir.WithValue(s.From, r.Var, c.ref(index))))
	}
	startOf := func(k ir.Expr) ir.Expr { return ir.Plus(part.start, ir.Times(k, chunk)) }
	last := c.pin("last", ir.Binary(ir.Div, ir.Binary(ir.Max, ir.Minus(part.length(), ir.I64(1)), ir.I64(0)), chunk))
	c.when(less(me, last), func(c *code) {
		mine := ir.Range{
			Var: first, From: indexAt(r, startOf(me)), To: indexAt(r, startOf(ir.Minus(last, ir.I64(1)))),
			Step: ir.As(t, ir.Times(wide(among.size), chunk)),
		}
		whole := ir.Range{Var: index, From: c.ref(first), To: ir.Plus(c.ref(first), ir.As(t, ir.Minus(chunk, ir.I64(1))))}
		c.add(&ir.Loop{Where: n.Where, Ranges: []ir.Range{mine}, Body: []ir.Stmt{n.plainLoop(whole, body)}, Advice: ir.StayScalar})
	})
	c.when(ir.Binary(ir.Equal, ir.Binary(ir.Rem, last, wide(among.size)), me), func(c *code) { n.run(c, interval{startOf(last), part.end}) })
}
