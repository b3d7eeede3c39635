package codegen

import (
	"cmp"
	"strconv"

	"ferry/internal/ir"
	"ferry/internal/lanes"
	"ferry/internal/llvm"
)

func (g *gen) whileLoop(s *ir.While) {
	top, body, done := g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.Start(top)
	if s.Cond != nil {
		g.Branch(g.scalar(s.Cond), body, done)
		g.Start(body)
	}
	g.stmts(s.Body)
	g.Jump(top)
	g.Start(done)
}

// doLoop counts in a register, so that LLVM sees a simple loop even if the variable's address has escaped.
func (g *gen) doLoop(s *ir.Do) {
	t := s.Var.Type()
	from, to, step := g.limits(t, s.From, s.To, s.Step)
	address, how := g.get(g.locate(s.Var).base), g.accessTo(s.Var)
	set := func(i llvm.Value) { g.store(t, i, address, how) }
	plan, advice := g.planned(ir.Range{Var: ir.Root(s.Var), Step: s.Step}, s.Body, s.Independent, s.Advice)
	suffix, end := g.startHints(s.Independent, advice)
	defer end()
	g.inLanes(plan, s.Body, from, to, func(from llvm.Value) {
		set(from)
		g.count(t, from, to, step, suffix, func(llvm.Value) {
			g.stmts(s.Body)
			g.moveTo(s.At)
		}, set)
	})
}

func (g *gen) limits(t ir.Type, from, to, step ir.Expr) (first, last, stride llvm.Value) {
	switch {
	case step == nil && t.Category == ir.Real:
		step = ir.Float(t, 1)
	case step == nil:
		step = ir.Int(t, 1)
	}
	return g.scalar(from), g.scalar(to), g.scalar(step)
}

// count runs body for each index, and then advance for the next one. No limit can make it overflow.
func (g *gen) count(t ir.Type, from, to, step llvm.Value, suffix string, body, advance func(llvm.Value)) {
	enters, more := g.tripsAfterFirst(t, from, to, step)
	g.If(enters, func() {
		index := &llvm.Carried{First: from}
		carried := []*llvm.Carried{index}
		var left *llvm.Carried
		if more != nil {
			left = &llvm.Carried{First: more()}
			carried = append(carried, left)
		}
		g.Repeat(suffix, func() llvm.Value {
			body(index.Now)
			add := "add nsw"
			if t.Category == ir.Real {
				add = "fadd"
			}
			g.Do("$ = # #, $", index.Next, add, index.Now, step)
			advance(index.Next)
			if left == nil {
				return g.Compare("eq", index.Now, to)
			}
			g.Do("$ = add #, -1", left.Next, left.Now)
			return g.Compare("eq", left.Now, llvm.Int(left.Now.Type, 0))
		}, carried...)
	}, nil)
}

// tripsAfterFirst says whether a loop runs at all, and how to count its other trips if its index may never equal to.
func (g *gen) tripsAfterFirst(t ir.Type, from, to, step llvm.Value) (enters llvm.Value, more func() llvm.Value) {
	switch {
	case t.Category == ir.Real:
		trips := g.Cast("fptosi", g.Binary("fdiv", g.Binary("fadd", g.Binary("fsub", to, from), step), step), llvm.I64)
		return g.Compare("sle", llvm.Word(1), trips), func() llvm.Value { return g.Sub(trips, llvm.Word(1)) }
	case step.Is(1):
		return g.Compare("sle", from, to), nil
	case step.Is(-1):
		return g.Compare("sle", to, from), nil
	}
	zero := llvm.Int(step.Type, 0)
	up := g.Compare("sle", zero, step)
	low, high := g.Select(up, from, to), g.Select(up, to, from)
	return g.Compare("sle", low, high), func() llvm.Value {
		return g.Binary("udiv", g.Binary("sub", high, low), g.Select(up, step, g.Binary("sub", zero, step)))
	}
}

// nest emits the loops of s from the outermost of ranges inwards.
func (g *gen) nest(s *ir.Loop, ranges []ir.Range) {
	type limit struct{ from, to, step llvm.Value }
	limits := make([]limit, len(ranges))
	for i, r := range ranges {
		limits[i].from, limits[i].to, limits[i].step = g.limits(r.Var.Type, r.From, r.To, r.Step)
	}
	var level func(i int)
	level = func(i int) {
		if i == len(ranges) {
			g.stmts(s.Body)
			g.moveTo(s.At)
			return
		}
		v, suffix := ranges[i].Var, ""
		var plan *lanes.Plan
		if g.Optimize && !g.gpu {
			innermost, advice := i == len(ranges)-1, s.Advice
			if innermost {
				plan, advice = g.planned(ranges[i], s.Body, s.Independent, advice)
			}
			var end func()
			suffix, end = g.startHints(s.Independent && innermost, advice)
			defer end()
		}
		g.declare(v)
		address := g.vars[v].base.value
		g.inLanes(plan, s.Body, limits[i].from, limits[i].to, func(from llvm.Value) {
			g.count(v.Type, from, limits[i].to, limits[i].step, suffix, func(index llvm.Value) {
				g.Store(index, address, 0)
				level(i + 1)
			}, func(llvm.Value) {})
		})
	}
	g.inScope(s.Body, func() { level(0) })
}

const forceVectors = `!"llvm.loop.vectorize.enable", i1 true`

var adviceHints = map[ir.Advice][]string{
	ir.StayScalar:    {`!"llvm.loop.vectorize.width", i32 1`},
	ir.Vectorize:     {forceVectors},
	ir.VectorizeCall: {forceVectors, `!"llvm.loop.interleave.count", i32 2`},
	ir.SingleVectors: {`!"llvm.loop.interleave.count", i32 1`, `!"llvm.loop.unroll.runtime.disable"`},
	ir.OneVector:     {forceVectors, `!"llvm.loop.vectorize.width", i32 ` + strconv.Itoa(ir.ShortLanes), `!"llvm.loop.unroll.disable"`},
	ir.WholeGroup:    {forceVectors, `!"llvm.loop.vectorize.width", i32 ` + strconv.Itoa(ir.PrefixLanes), `!"llvm.loop.unroll.disable"`},
	ir.PartOfVector:  {forceVectors, `!"llvm.loop.vectorize.predicate.enable", i1 true`, `!"llvm.loop.interleave.count", i32 1`, `!"llvm.loop.unroll.disable"`},
	ir.WholeVectors:  {forceVectors, `!"llvm.loop.unroll.disable"`},
	ir.SingleTrips:   {`!"llvm.loop.vectorize.width", i32 1`, `!"llvm.loop.interleave.count", i32 1`, `!"llvm.loop.unroll.runtime.disable"`},
	ir.TwoVectors:    {`!"llvm.loop.interleave.count", i32 2`},
	ir.FourTrips:     {`!"llvm.loop.vectorize.width", i32 1`, `!"llvm.loop.interleave.count", i32 4`, `!"llvm.loop.unroll.disable"`},
	ir.InLanes:       {`!"llvm.loop.isvectorized", i32 1`, `!"llvm.loop.unroll.disable"`},
	ir.FewTrips:      {`!"llvm.loop.isvectorized", i32 1`, `!"llvm.loop.unroll.disable"`},
}

// startHints returns the metadata for a loop's branch. An independent loop has an access group until end is called.
func (g *gen) startHints(independent bool, advice ir.Advice) (suffix string, end func()) {
	depth, hints, branched := len(g.groups), "", g.branched
	g.branched = false
	if independent {
		group := g.Distinct(func(string) string { return "distinct !{}" })
		g.groups = append(g.groups, group)
		hints = ", " + g.Node(`!{!"llvm.loop.parallel_accesses", #}`, group)
	}
	for _, hint := range adviceHints[cmp.Or(advice, g.advice)] {
		if hint != forceVectors || independent {
			hints += ", " + g.Node("!{#}", hint)
		}
	}
	if hints != "" {
		suffix = ", !llvm.loop " + g.Distinct(func(self string) string { return "distinct !{" + self + hints + "}" })
	}
	return suffix, func() { g.groups, g.branched = g.groups[:depth], branched }
}
