package loops

import (
	"ferry/internal/ir"
)

// A stretch is some trips of a loop that follow each other. They are counted from 0.
type stretch struct {
	counted
	ir.Where
	from ir.Expr
	// done counts the trips before the stretch, and count those in it, which are at first all that are left.
	done, count ir.Expr
	// setup comes before the first stretch, and each is what is done for every one.
	setup, each []ir.Stmt
}

// mayRunInStretches accepts an innermost loop with a step of 1 or -1 that only assigns and branches.
func (c counted) mayRunInStretches() bool {
	return c.direction() != 0 && isPlain(c.Var) && c.Var.Type.Kind <= ir.Int64.Kind && len(loopsIn(*c.body)) == 0 && isStraightforward(*c.body)
}

// inStretches returns what takes the place of s, whose innermost loop is c. run takes over that loop's body.
func (c counted) inStretches(s ir.Stmt, run func(st *stretch, body []ir.Stmt)) ir.Stmt {
	return c.within(s, func(from, to ir.Expr) []ir.Stmt {
		st, least, most := &stretch{counted: c, Where: ir.At(s.Span()), from: from}, from, to
		if c.direction() < 0 {
			least, most = to, from
		}
		trips := newVariable(&st.setup, st.At, "trips", ir.TripCount(least, most, nil))
		st.done = newVariable(&st.setup, st.At, "done", ir.I64(0))
		st.count = newVariable(&st.each, st.At, "count", ir.Minus(trips, st.done))
		run(st, *c.body)
		*c.body = nil // With no trips, it still sets its variable.
		all := &ir.While{Where: st.Where, Cond: ir.Binary(ir.Less, st.done, trips), Body: append(st.each, ir.Set(st.At, st.done, ir.Plus(st.done, st.count)))}
		return []ir.Stmt{&ir.If{Where: st.Where, Cond: ir.Binary(ir.LessEqual, least, most), Then: append(st.setup, all), Else: []ir.Stmt{s}}}
	})
}

// limit shortens the stretch to at most so many trips, which must be more than none.
func (st *stretch) limit(trips ir.Expr) {
	st.each = append(st.each, ir.Set(st.At, st.count, ir.Binary(ir.Min, st.count, trips)))
}

// ends returns the first and the last value of the index in the stretch.
func (st *stretch) ends() (first, last ir.Expr) {
	index := func(trip ir.Expr) ir.Expr {
		return newVariable(&st.each, st.At, "limit", ir.As(st.Var.Type, ir.Plus(ir.As(ir.Int64, st.from), ir.Times(trip, ir.I64(st.direction())))))
	}
	return index(st.done), index(ir.Minus(ir.Plus(st.done, st.count), ir.I64(1)))
}
