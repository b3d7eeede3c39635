package sanitize

import (
	"maps"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// fewTrips is the most iterations for which testing each costs less than testing the range.
const fewTrips = 3

// An accessKey identifies an access in the original statements, which may share their expressions.
type accessKey struct {
	in     ir.Stmt
	object ir.Expr
	access abi.Access
}

// A candidate is an access that a test before the loop may be able to stand for.
type candidate struct {
	accessKey
	site        ir.Expr
	object      ir.Expr    // in terms of the counters and of what the loop does not change
	loops       []ir.Range // around it, from the loop studied inwards
	conditional bool
}

// A study is what is known of one loop while its checked copy is written.
type study struct {
	*changes
	loops      []ir.Range
	conditions int
	// values gives the integers that the loop has set, once and to an affine value, on the way to the statement in hand.
	values     map[*ir.Var]ir.Expr
	candidates []candidate
	uncovered  map[*ir.Var]bool // variables that are read in a way that no range stands for
}

func (s *study) enterList() (leave func()) {
	outer := s.values
	return func() { s.values = outer }
}

func (s *study) resolved(e ir.Expr) ir.Expr {
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return s.values[ref.Var] })
}

func (s *study) define(a *ir.Assign) {
	ref, ok := a.To.(*ir.VarRef)
	if !ok || s.jumps || s.written[ref.Var] != 1 || !isOwn(ref.Var) {
		return
	}
	if value := s.resolved(a.From); s.isAffine(value, s.loops) {
		s.values = maps.Clone(s.values)
		s.values[ref.Var] = value
	}
}

// isCovered reports whether an access needs no test of its own. located is what evaluating e has become.
func (w *writer) isCovered(e, located ir.Expr, access abi.Access) bool {
	key := accessKey{w.current, e, access}
	if w.covered[key] {
		return true
	}
	if s := w.study; s != nil && e == located {
		s.candidates = append(s.candidates, candidate{key, w.site(), s.resolved(e), slices.Clone(s.loops), s.conditions > 0 || s.jumps})
	} else {
		w.noteUncovered(e)
	}
	return false
}

func (w *writer) noteUncovered(e ir.Expr) {
	if w.study != nil {
		w.study.uncovered[ir.Root(e)] = true
	}
}

// rangesOf returns the ranges of a loop. That of a DO whose counter is not a plain variable has no Var.
func rangesOf(s ir.Stmt) []ir.Range {
	do, ok := s.(*ir.Do)
	if !ok {
		return s.(*ir.Loop).Ranges
	}
	r := ir.Range{From: do.From, To: do.To, Step: do.Step}
	if ref, ok := do.Var.(*ir.VarRef); ok {
		r.Var = ref.Var
	}
	return []ir.Range{r}
}

// loop writes a loop twice if it can: without the tests that hold of whole ranges, and with all for when one does not.
// So a fault is still found at the first access that makes it.
func (w *writer) loop(original ir.Stmt) {
	s := w.evaluateLimits(original)
	if w.study != nil {
		w.emit(w.body(s, rangesOf(original)))
		return
	}
	changed := changesIn(s, w.inKernel)
	if changed.opaque || isShort(rangesOf(s)) {
		w.emit(w.body(s, nil))
		return
	}
	st := &study{changes: changed, values: map[*ir.Var]ir.Expr{}, uncovered: map[*ir.Var]bool{}}
	careful := w.studied(s, st)
	tests, keys := w.rangeTests(st)
	if len(keys) == 0 {
		w.emit(w.body(s, nil))
		return
	}
	outer := w.covered
	w.covered = keys
	maps.Copy(keys, outer)
	quick := w.body(s, nil)
	w.covered = outer
	if !changed.leaves {
		// As a function of its own it gets all the promises that the unchecked loop would.
		quick = &ir.Outline{Where: w.here(), Body: []ir.Stmt{quick}}
	}
	w.emit(&ir.If{Where: w.here(), Cond: tests, Then: []ir.Stmt{quick}, Else: []ir.Stmt{careful}})
}

func (w *writer) evaluateLimits(s ir.Stmt) ir.Stmt {
	s = clone(s)
	do, isDo := s.(*ir.Do)
	if !isDo {
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { *e = w.value(*e) }})
		return s
	}
	do.From, do.To, do.Step = w.value(do.From), w.value(do.To), w.value(do.Step)
	do.Var = w.touch(do.Var, abi.Writes)
	return do
}

func isShort(ranges []ir.Range) bool {
	return !slices.ContainsFunc(ranges, func(r ir.Range) bool {
		trips, known := ir.IntValue(ir.TripCount(r.From, r.To, r.Step))
		return !known || trips > fewTrips
	})
}

// body returns a copy of a loop with its body checked. Under a study, ranges are what the loop adds to it.
func (w *writer) body(s ir.Stmt, ranges []ir.Range) ir.Stmt {
	counters := len(w.counters)
	defer func() { w.counters = w.counters[:counters] }()
	for _, r := range rangesOf(s) {
		w.counters = append(w.counters, r.Var)
	}
	if st := w.study; st != nil {
		depth := len(st.loops)
		defer func() { st.loops = st.loops[:depth] }()
		for _, r := range ranges {
			st.loops = append(st.loops, ir.Range{Var: r.Var, From: st.resolved(r.From), To: st.resolved(r.To), Step: st.resolved(r.Step)})
		}
	}
	s = clone(s)
	ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { *l = w.list(*l, source.Span{}) }})
	return s
}

// studied returns the copy of a loop in which every access is tested, with labels of its own.
func (w *writer) studied(s ir.Stmt, st *study) ir.Stmt {
	w.study, st.own = st, len(rangesOf(s))
	for l := range st.labels {
		w.labels[l] = clone(l)
	}
	defer func() {
		w.study = nil
		clear(w.labels)
	}()
	return w.body(s, rangesOf(s))
}

// rangeTests returns whether every range is in order, and the accesses that this stands for. Testing a range
// that is written marks it so, which must hide nothing from a read: those come first, or keep the write out.
func (w *writer) rangeTests(st *study) (cond ir.Expr, keys map[accessKey]bool) {
	rejected := map[accessKey]bool{}
	for _, c := range st.candidates {
		if !st.canHoist(c) {
			rejected[c.accessKey] = true
			st.uncovered[ir.Root(c.object)] = st.uncovered[ir.Root(c.object)] || c.access&(abi.Writes|abi.Follows) == 0
		}
	}
	keys = map[accessKey]bool{}
	var chosen []candidate
	for _, writes := range []abi.Access{0, abi.Writes} {
		for _, c := range st.candidates {
			if c.access&abi.Writes != writes || rejected[c.accessKey] || writes != 0 && st.uncovered[ir.Root(c.object)] {
				continue
			}
			if keys[c.accessKey] = true; !slices.ContainsFunc(chosen[max(0, len(chosen)-64):], c.repeats) {
				chosen = append(chosen, c)
			}
		}
	}
	cond = ir.Truth(true)
	for _, c := range slices.Backward(chosen) {
		cond = both(w.rangeTest(c), cond)
	}
	return cond, keys
}

// repeats reports whether the test for an earlier candidate stands for c too.
func (c candidate) repeats(earlier candidate) bool {
	return c.access == earlier.access && (c.conditional || !earlier.conditional) && ir.SameExpr(c.object, earlier.object) &&
		slices.EqualFunc(c.loops, earlier.loops, func(a, b ir.Range) bool {
			return a.Var == b.Var && ir.SameExpr(a.From, b.From) && ir.SameExpr(a.To, b.To) && ir.SameExpr(a.Step, b.Step)
		})
}

func (c candidate) varyingLoops() []ir.Range {
	return slices.DeleteFunc(slices.Clone(c.loops), func(r ir.Range) bool { return !ir.Uses(c.object, r.Var) })
}

func (s *study) canHoist(c candidate) bool {
	if c.conditional && (c.access&abi.Writes != 0 || !locatesSafely(c.object)) {
		return false
	}
	for i, r := range c.loops {
		for _, limit := range []ir.Expr{r.From, r.To, r.Step} {
			if r.Var == nil || limit != nil && i >= s.own && (!s.isFixed(limit) || c.conditional && !loadsSafely(limit)) {
				return false
			}
		}
	}
	varying := len(c.varyingLoops())
	return s.isStrided(c.object, c.loops) && varying <= abi.RangeDims && (varying == 0 || c.access&abi.Follows == 0)
}

// rangeTest holds if the access is in order at every iteration, or if there is none.
func (w *writer) rangeTest(c candidate) (test ir.Expr) {
	if c.access&abi.Follows != 0 {
		test = ir.Negate(detached(w.at, word(ir.Ask(ir.CellOf, c.object))))
	} else {
		test = w.testBox(c)
	}
	for _, r := range slices.Backward(c.loops) {
		test = either(ir.Binary(ir.Equal, ir.TripCount(r.From, r.To, r.Step), zero), test)
	}
	return test
}

func (w *writer) testBox(c candidate) ir.Expr {
	w.checks++
	varying, bytes := c.varyingLoops(), layout.Size(c.object.Type())
	// addressAfter is that at the first iteration, but for one step of a loop.
	addressAfter := func(stepped *ir.Var) ir.Expr {
		return addressOf(ir.Substitute(c.object, func(ref *ir.VarRef) ir.Expr {
			switch i := slices.IndexFunc(varying, func(r ir.Range) bool { return r.Var == ref.Var }); {
			case i < 0:
				return nil
			case ref.Var != stepped:
				return varying[i].From
			case varying[i].Step == nil:
				return ir.Plus(varying[i].From, ir.Int(ref.Type(), 1))
			default:
				return ir.Plus(varying[i].From, varying[i].Step)
			}
		}))
	}
	first, access := addressAfter(nil), c.access
	if c.conditional {
		access |= abi.Perhaps
	}
	args := []ir.Expr{c.site, code(access), first, ir.I64(bytes)}
	for _, r := range slices.Backward(varying) {
		args = append(args, ir.TripCount(r.From, r.To, r.Step), ir.Minus(addressAfter(r.Var), first))
	}
	for range abi.RangeDims - len(varying) {
		args = append(args, one, zero)
	}
	test := nonzero(ir.Runtime(w.at, "ferry_check_range", ir.Int32, args...))
	if len(varying) == 0 && bytes <= wordBytes {
		return either(ir.Negate(stopped(w.at, access, first, bytes)), test)
	}
	return test
}
