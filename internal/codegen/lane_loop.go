package codegen

import (
	"cmp"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/lanes"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// A laneLoop is one whose vectors are written here, and not by LLVM. See ir.InLanes.
type laneLoop struct {
	*gen
	*lanes.Plan
	body []ir.Stmt
	from llvm.Value
	// trips counts all of them, and the variable at done those that have run.
	trips, done llvm.Value
}

// planned returns the plan for a loop's vectors, or nil and the advice to give LLVM instead.
func (g *gen) planned(r ir.Range, body []ir.Stmt, independent bool, advice ir.Advice) (*lanes.Plan, ir.Advice) {
	if advice != ir.InLanes {
		if advice == 0 && g.Optimize && g.VectorBits >= 256 && holdsLanes(body) {
			advice = ir.InLanes
		}
		return nil, advice
	}
	plan := lanes.For(r, body, g.VectorBits)
	if plan == nil || g.gapped || independent && slices.ContainsFunc(plan.Accesses, func(a lanes.Access) bool { return a.Sets && g.depthOf(a.Element) == private }) {
		return nil, cmp.Or(g.advice, ir.StayScalar)
	}
	return plan, ir.SingleTrips
}

// holdsLanes reports whether there is such a loop among the statements. LLVM would copy it many times, to unroll the loop around.
func holdsLanes(list []ir.Stmt) (found bool) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Do:
			found = found || s.Advice == ir.InLanes
		case *ir.Loop:
			found = found || s.Advice == ir.InLanes
		default:
			return !found
		}
		return false
	})
	return found
}

// inLanes runs a loop whose index has been declared. singly runs the trips from some index on, one at a time.
func (g *gen) inLanes(plan *lanes.Plan, body []ir.Stmt, from, to llvm.Value, singly func(from llvm.Value)) {
	if plan == nil {
		singly(from)
		return
	}
	t := plan.Index.Type
	enters, more := g.tripsAfterFirst(t, from, to, llvm.Int(from.Type, plan.Step))
	g.If(enters, func() {
		l := laneLoop{gen: g, Plan: plan, body: body, from: from, done: g.Alloca(layout.Word, layout.Word)}
		var later llvm.Value
		switch {
		case more != nil:
			later = more()
		case plan.Step > 0:
			later = g.Binary("sub", to, from)
		default:
			later = g.Binary("sub", from, to)
		}
		l.trips = g.Add(g.Cast("zext", later, llvm.I64), llvm.Word(1))
		g.Store(llvm.Word(0), l.done, 0)
		g.If(l.suitsPlan(), l.run, nil)
		done := g.Load(llvm.I64, l.done, 0)
		g.If(g.Compare("eq", done, l.trips), func() { l.setVariable(l.Index, l.indexAt(done)) }, func() { singly(l.indexAt(done)) })
	}, func() { g.setVariable(plan.Index, from) })
}

func (l laneLoop) indexAt(trip llvm.Value) llvm.Value {
	return l.Binary("add", l.from, l.Cast("trunc", l.Mul(trip, llvm.Word(l.Step)), l.from.Type))
}

func (g *gen) setVariable(v *ir.Var, value llvm.Value) {
	ref := ir.Ref(v.At, v)
	g.store(v.Type, value, g.get(g.locate(ref).base), g.accessTo(ref))
}

// suitsPlan tests what the plan takes the strides and the length to be. It is mostly a constant.
func (l laneLoop) suitsPlan() llvm.Value {
	holds := llvm.Bool(true)
	if l.LeastTrips > 0 {
		holds = l.Compare("sle", llvm.Word(l.LeastTrips), l.trips)
	}
	for _, a := range l.Accesses {
		if a.Stride != 0 {
			holds = l.And(holds, l.Compare("eq", l.scalar(a.Bytes), llvm.Word(a.Stride*layout.Size(a.Element.Type()))))
		}
	}
	return holds
}

// run leaves a few trips. A masked vector could take those, but a load that overlaps even its idle lanes waits very long.
func (l laneLoop) run() {
	done := l.Binary("and", l.trips, llvm.Word(-l.Width))
	l.If(l.Compare("ne", done, llvm.Word(0)), func() { l.endTotals(l.wholeVectors(done, l.startTotals())) }, nil)
	if half := l.Width / 2; len(l.Totals) == 0 {
		more := l.Binary("and", l.trips, llvm.Word(half))
		l.If(l.Compare("ne", more, llvm.Word(0)), func() { l.vector(l.indexAt(done), half, nil) }, nil)
		done = l.Add(done, more)
	}
	l.Store(done, l.done, 0)
}

func (l laneLoop) wholeVectors(trips llvm.Value, totals []llvm.Value) (after []llvm.Value) {
	index, left := &llvm.Carried{First: l.from}, &llvm.Carried{First: trips}
	carried := []*llvm.Carried{index, left}
	for _, total := range totals {
		carried = append(carried, &llvm.Carried{First: total})
	}
	suffix, end := l.startHints(false, ir.InLanes)
	defer end()
	l.Repeat(suffix, func() llvm.Value {
		var before []llvm.Value
		for _, total := range carried[2:] {
			before = append(before, total.Now)
		}
		after = l.vector(index.Now, l.Width, before)
		for i, total := range carried[2:] {
			l.Do("$ = bitcast # to #", total.Next, after[i], after[i].Type)
		}
		l.Do("$ = add nsw #, #", index.Next, index.Now, l.Width*l.Step)
		l.Do("$ = sub nuw nsw #, #", left.Next, left.Now, l.Width)
		return l.Compare("eq", left.Next, llvm.Word(0))
	}, carried...)
	return after
}

func stepOf(total *ir.Assign) ir.Op { return total.From.(*ir.Operation).Op }

// startTotals gives each reduction a vector, whose lanes together come to the variable's value.
func (l laneLoop) startTotals() (totals []llvm.Value) {
	for _, s := range l.Totals {
		t, start := s.To.Type(), l.scalar(s.To)
		rest := start
		switch op := stepOf(s); {
		case op == ir.Mul:
			rest = l.one(t)
		case op == ir.Add && t.Category == ir.Real:
			rest = llvm.Value{Type: start.Type, Name: "-0.0"}
		case op == ir.Add || op == ir.Xor:
			rest = llvm.Int(start.Type, 0)
		}
		totals = append(totals, l.WithLane(l.Splat(l.Width, rest), 0, start))
	}
	return totals
}

func (l laneLoop) endTotals(totals []llvm.Value) {
	for i, s := range l.Totals {
		total := totals[i]
		for apart := l.Width / 2; apart > 0; apart /= 2 {
			total = l.combined(s, total, l.Shuffle(total, total, func(lane int64) int64 { return lane ^ apart }))
		}
		l.setVariable(ir.Root(s.To), l.Lane(total, llvm.Word(0)))
	}
}

// combined lets integers wrap, since a part of a sum may not fit though the whole does.
func (l laneLoop) combined(total *ir.Assign, a, b llvm.Value) llvm.Value {
	op, t := stepOf(total), total.To.Type()
	if t.Category == ir.Integer && op <= ir.Mul {
		return l.Binary(instructions[op][0], a, b)
	}
	return l.binary(op, t, a, b, l.realFlags(true))
}
