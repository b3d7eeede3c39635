package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	idleTrips = 32
	// leastIdle is the fewest trips beside which a test that finds work costs little.
	leastIdle = 256
	// mostIdleWork is the arithmetic of a test that is cheaper than fetching another array.
	mostIdleWork = 8
)

// skipIdleTrips is for a loop that is all one branch, as where (a < 0) c = 0 is. A vector that has no lane to store still
// fetches the target, so blocks in which no trip takes the branch are passed over. After one that has work, many trips run as written.
func skipIdleTrips(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.advice != 0 || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind < ir.Int32.Kind || loop.isShorterThan(leastIdle) ||
			!loop.mayRunInStretches() || !loop.mayBecomeMaskedVectors() || !loop.mayBeSifted(aliases) {
			return s
		}
		trial, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		sieve := loop.sieveOf(trial)
		if sieve == nil || !sieve.guardsOtherArrays() || sieve.staysScalar(opts) || !sieve.mayTestAhead(aliases) {
			return s
		}
		log.Remark(s.Span(), "%d iterations at a time are skipped if none takes the branch", idleTrips)
		return loop.inStretches(s, func(st *stretch, body []ir.Stmt) {
			long := ir.Binary(ir.GreaterEqual, st.count, ir.I64(leastIdle))
			st.each = append(st.each, &ir.If{Where: st.Where, Cond: long, Then: sieve.overIdleBlocks(st)})
			first, last := st.ends()
			st.each = append(st.each, loop.like(s, first, last, body, true, 0))
		})
	})
}

// guardsOtherArrays reports whether light tests along rows guard light work that sets an array which they do not read.
func (s *sieve) guardsOtherArrays() bool {
	trips := variationOf(s.Var, slices.Concat(s.tests, s.work))
	tested, few := elementsIn(s.tests, mostElements)
	isLongRow := func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		return ok && s.walksAlong(element, trips) && !ir.Root(e).Is(ir.Synthetic) && (element.Base.Shape()[0] == ir.Unknown || element.Base.Shape()[0] >= leastIdle)
	}
	if !few || arithmeticIn(s.tests, trips) > mostIdleWork || hasDivisions(s.tests, 1) || hasDivisions(s.work, leastSkipped) ||
		slices.ContainsFunc(tested, func(e ir.Expr) bool { return ir.Uses(e, s.Var) && !isLongRow(e) }) {
		return false
	}
	for set := range ir.All[*ir.Assign](s.work) {
		if isLongRow(set.To) && !slices.ContainsFunc(tested, func(e ir.Expr) bool { return ir.SameExpr(e, set.To) }) {
			return true
		}
	}
	return false
}

// overIdleBlocks moves the start of a stretch on to the first block with work, and shortens it. It leaves at least one trip.
func (s *sieve) overIdleBlocks(st *stretch) []ir.Stmt {
	t, busy := s.Var.Type, &ir.Label{Where: st.Where, Name: "busy"}
	var block []ir.Stmt
	first := newVariable(&block, st.At, "first", ir.As(t, ir.Plus(ir.As(ir.Int64, st.from), st.done)))
	taken, lane := newVariable(&block, st.At, "taken", ir.Truth(false)), ir.Ref(st.At, ir.Temp("lane", t))
	var test []ir.Stmt
	takes := newVariable(&test, st.At, "takes", ir.Truth(false))
	s.gate.Then = []ir.Stmt{ir.Set(st.At, takes, ir.Truth(true))}
	test = append(append(test, s.tests...), ir.Set(st.At, taken, ir.Binary(ir.Or, taken, takes)))
	ir.EachExpr(test, func(e *ir.Expr) { *e = ir.WithValue(*e, s.Var, ir.Plus(first, lane)) })
	size := ir.I64(idleTrips)
	block = append(block,
		&ir.Loop{Where: st.Where, Ranges: []ir.Range{{Var: lane.Var, From: ir.Int(t, 0), To: ir.Int(t, idleTrips-1)}}, Body: test},
		&ir.If{Where: st.Where, Cond: taken, Then: []ir.Stmt{&ir.Goto{Where: st.Where, To: busy}}},
		ir.Set(st.At, st.done, ir.Plus(st.done, size)), ir.Set(st.At, st.count, ir.Minus(st.count, size)))
	return []ir.Stmt{
		&ir.While{Where: st.Where, Cond: ir.Binary(ir.Greater, st.count, size), Body: block}, busy,
		ir.Set(st.At, st.count, ir.Binary(ir.Min, st.count, ir.I64(denseTrips))),
	}
}
