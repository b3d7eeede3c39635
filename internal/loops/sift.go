package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	siftedLanes = 64 // the bits of a mask
	leastSifted = 16
	// denseTrips follow a block that passed whole, and run as they were written. Their branch is likely to be predicted.
	denseTrips = 1024
)

// siftTrips is for a loop that does what no vector can, such as appending to a list, to the elements that pass a test.
// Each block of trips is tested in vectors first, so that no branch depends on one element.
func siftTrips(p *ir.Proc, opts Options, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, long := asCounted(s)
		if !long || !fitsInBlocks(loop.Range) || loop.Var.Type.Kind < ir.Int32.Kind || !isPlain(loop.Var) || *loop.advice != 0 ||
			len(loopsIn(*loop.body)) > 0 || !loop.mayBeSifted(aliases) {
			return s
		}
		body, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		sieve := loop.sieveOf(body)
		if sieve == nil || !sieve.staysScalar(opts) || !sieve.mayTestAhead(aliases) {
			return s
		}
		log.Remark(s.Span(), "%d iterations at a time are tested first, and only those that pass go on", siftedLanes)
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt { return sieve.build(s, from, to) })
	})
}

func (c counted) mayBeSifted(aliases *alias.Scope) bool {
	branches, volatile := false, false
	for range ir.All[*ir.If](*c.body) {
		branches = true
		break
	}
	if !branches || !isStraightforward(*c.body) {
		return false
	}
	eachExpr(*c.body, func(e ir.Expr) bool {
		volatile = volatile || ir.Named(e) != nil && ir.Named(e).Is(ir.Volatile)
		return true
	})
	return !volatile && assigned(*c.body)[c.Var] == 0 && namesItsScalars(c.Var, *c.body, aliases)
}

// A sieve is a loop's body in two parts. The tests only set scalars and choose whether to reach gate, which has lost the work that it guarded.
type sieve struct {
	counted
	tests, work []ir.Stmt
	gate        *ir.If
	carried     []*ir.Var
}

// sieveOf takes a copy of the loop's body apart. It returns nil unless that ends in a branch on the data, or skips to its end as CYCLE does.
// Tests within that branch stay in the work, since vectors would make them for every lane, and read arrays that may have no storage.
func (c counted) sieveOf(body []ir.Stmt) *sieve {
	s := &sieve{counted: c, carried: exposedIn(body)}
	var ends []ir.Stmt
	for into := &s.tests; ; into = &s.gate.Then {
		before, test, rest := s.nextTest(body, &ends)
		if test == nil {
			return nil
		}
		s.gate, *into, body = test, append(before, test), rest
		// A pattern of the index alone would be predicted.
		if s.followsElements(nil, s.tests)(test.Cond) {
			s.work = append(slices.Clip(rest), ends...)
			return s
		}
	}
}

// nextTest returns an empty If that decides whether the rest of list runs, and the assignments before it. It moves the labels that end list to ends.
func (s *sieve) nextTest(list []ir.Stmt, ends *[]ir.Stmt) (before []ir.Stmt, test *ir.If, rest []ir.Stmt) {
	labels := slices.Clone(*ends)
	for len(list) > 0 {
		if label, ok := list[len(list)-1].(*ir.Label); ok {
			labels, list = append(labels, label), list[:len(list)-1]
			continue
		}
		switch first := list[0].(type) {
		case *ir.Block:
			list = slices.Concat(first.Body, list[1:])
			continue
		case *ir.If:
			if rest, test = guardedBy(first, list[1:], labels); test != nil {
				*ends = labels
			}
			return before, test, rest
		default:
		}
		if !s.setsFreshScalar(list[0]) {
			break
		}
		before, list = append(before, list[0]), list[1:]
	}
	return nil, nil, nil
}

// guardedBy returns what is left of a trip if test lets it go on, and an empty If for that.
func guardedBy(test *ir.If, after, ends []ir.Stmt) ([]ir.Stmt, *ir.If) {
	if len(test.Else) > 0 || len(test.Then) == 0 || hasCalls(test.Cond) {
		return nil, nil
	}
	if jump, ok := test.Then[0].(*ir.Goto); ok && len(test.Then) == 1 && slices.Contains(ends, ir.Stmt(jump.To)) {
		return after, &ir.If{Where: test.Where, Cond: ir.Negate(test.Cond)}
	}
	if len(after) > 0 {
		return nil, nil
	}
	return test.Then, &ir.If{Where: test.Where, Cond: test.Cond}
}

// hasCalls counts math functions, whose vector forms round differently. A value would then depend on whether its neighbours passed.
func hasCalls(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		_, calls := e.(*ir.Call)
		op, operates := e.(*ir.Operation)
		return calls || operates && isSlowMath(op)
	})
}

func (s *sieve) setsFreshScalar(stmt ir.Stmt) bool {
	var v *ir.Var
	switch stmt := stmt.(type) {
	case *ir.Declare:
		v = stmt.Var
	case *ir.Assign:
		if to, whole := stmt.To.(*ir.VarRef); whole && !hasCalls(stmt.From) {
			v = to.Var
		}
	default:
	}
	return v != nil && v.Rank() == 0 && v.Type.IsValue() && isPlain(v) && !v.Is(ir.Optional) && !slices.Contains(s.carried, v)
}

// followsElements returns a test of whether a value comes from an element that changes with the index, or from one of the seeds.
func (s *sieve) followsElements(seeds []*ir.Var, lists ...[]ir.Stmt) func(ir.Expr) bool {
	loaded, moving := map[*ir.Var]bool{}, map[*ir.Var]bool{s.Var: true}
	for _, v := range seeds {
		loaded[v] = true
	}
	moves := func(e ir.Expr) bool { return ir.Contains(e, func(e ir.Expr) bool { return moving[ir.Named(e)] }) }
	follows := func(e ir.Expr) bool {
		return ir.Contains(e, func(e ir.Expr) bool {
			switch e.(type) {
			case *ir.Index, *ir.Substring:
				return moves(e)
			default:
				return loaded[ir.Named(e)]
			}
		})
	}
	for set := range ir.All[*ir.Assign](slices.Concat(lists...)) {
		if to, whole := set.To.(*ir.VarRef); whole {
			loaded[to.Var], moving[to.Var] = loaded[to.Var] || follows(set.From), moving[to.Var] || moves(set.From)
		}
	}
	return follows
}

// staysScalar reports whether the work has a counter as a subscript, or scatters where vectors cannot.
func (s *sieve) staysScalar(opts Options) (found bool) {
	changes := assigned(s.work)
	counters := slices.DeleteFunc(slices.Clone(s.carried), func(v *ir.Var) bool {
		return changes[v] == 0 || v.Rank() > 0 || v.Type.Category != ir.Integer
	})
	subscripted := func(e ir.Expr, test func(ir.Expr) bool) bool {
		for ; e != nil; e = ir.Parent(e) {
			if element, ok := e.(*ir.Index); ok && slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool { return sub.Index != nil && test(sub.Index) }) {
				return true
			}
		}
		return false
	}
	eachExpr(s.work, func(e ir.Expr) bool {
		found = found || subscripted(e, func(sub ir.Expr) bool {
			return slices.ContainsFunc(counters, func(v *ir.Var) bool { return ir.Uses(sub, v) })
		})
		return !found
	})
	if opts.VectorBits < 512 || !*s.independent {
		follows := s.followsElements(counters, s.tests, s.work)
		for set := range ir.All[*ir.Assign](s.work) {
			found = found || subscripted(set.To, follows)
		}
	}
	return found
}

// mayTestAhead reports whether the work leaves alone all that the tests of later trips use.
func (s *sieve) mayTestAhead(aliases *alias.Scope) bool {
	var used []ir.Expr
	eachExpr(s.tests, func(e ir.Expr) bool {
		if ir.IsDesignator(e) && e.Rank() == 0 && e.Type().Category != ir.Record && len(used) <= mostElements && !ir.IsAmong(e, used) {
			used = append(used, e)
		}
		return true
	})
	trips, changes := variationOf(s.Var, slices.Concat(s.tests, s.work)), assigned(s.work)
	if len(used) > mostElements || slices.ContainsFunc(used, func(e ir.Expr) bool { return ir.Parent(e) == nil && changes[ir.Root(e)] > 0 }) {
		return false
	}
	for set := range ir.All[*ir.Assign](s.work) {
		element, _ := set.To.(*ir.Index)
		if slices.ContainsFunc(used, func(e ir.Expr) bool {
			return aliases.MayOverlap(wholeOf(set.To), wholeOf(e)) && (element == nil || !isName(element.Base) || !s.neverMeet(element, e, trips.isFixed))
		}) {
			return false
		}
	}
	return true
}

// build returns the loops that take the place of the original, whose limits are the variables from and to.
func (s *sieve) build(original ir.Stmt, from, to ir.Expr) (list []ir.Stmt) {
	at, t := ir.At(original.Span()), s.Var.Type
	left, dense := newVariable(&list, at.At, "left", tripsBetween(from, to)), newVariable(&list, at.At, "dense", ir.Truth(false))
	var turn []ir.Stmt
	count := newVariable(&turn, at.At, "count", ir.Binary(ir.Min, left, ir.Pick(dense, ir.I64(denseTrips), ir.I64(siftedLanes))))
	var plain []ir.Stmt
	last := newVariable(&plain, at.At, "last", ir.As(t, ir.Plus(ir.As(ir.Int64, from), ir.Minus(count, ir.I64(1)))))
	switch loop := original.(type) {
	case *ir.Do:
		loop.To = last
	case *ir.Loop:
		loop.Ranges[0].To = last
	}
	turn = append(turn,
		&ir.If{
			Where: at, Cond: ir.Binary(ir.Or, dense, ir.Binary(ir.Less, count, ir.I64(leastSifted))),
			Then: append(plain, original, ir.Set(at.At, dense, ir.Truth(false))), Else: s.block(at, from, count, dense),
		},
		ir.Set(at.At, from, ir.As(t, ir.Plus(ir.As(ir.Int64, from), count))), ir.Set(at.At, left, ir.Minus(left, count)))
	list = append(list, &ir.While{Where: at, Cond: ir.Binary(ir.Greater, left, ir.I64(0)), Body: turn})
	if do, ok := original.(*ir.Do); ok {
		list = append(list, ir.Set(at.At, do.Var, from))
	}
	return list
}

// block runs count trips, and says in dense whether a full block passed. The work takes the tests' scalars from copies for each lane.
func (s *sieve) block(at ir.Where, from, count, dense ir.Expr) (list []ir.Stmt) {
	passed, tested := newVariable(&list, at.At, "passed", ir.I64(0)), ir.Ref(at.At, ir.Temp("lane", ir.Int64))
	ir.Root(passed).Attrs |= ir.Accumulator
	var test, work, saves []ir.Stmt
	passes := newVariable(&test, at.At, "passes", ir.I64(0))
	lane := newVariable(&work, at.At, "lane", ir.MathCall(at.At, "cttz", ir.Int64, passed))
	work = append(work, ir.Set(at.At, passed, ir.Binary(ir.And, passed, ir.Minus(passed, ir.I64(1)))))
	values := map[*ir.Var]ir.Expr{s.Var: newVariable(&work, at.At, s.Var.Name, ir.Plus(from, ir.As(s.Var.Type, lane)))}
	for set := range ir.All[*ir.Assign](s.tests) {
		if v := ir.Root(set.To); values[v] == nil && mentions(s.work, v) {
			copies := ir.Ref(at.At, ir.Temp(v.Name, v.Type, ir.I64(siftedLanes)))
			list, values[v] = append(list, &ir.Declare{Where: at, Var: copies.Var}), ir.ElementAt(copies, []ir.Expr{lane})
			saves = append(saves, ir.Set(at.At, ir.ElementAt(copies, []ir.Expr{tested}), set.To))
		}
	}
	s.gate.Then = []ir.Stmt{ir.Set(at.At, passes, ir.I64(1))}
	test = append(test, s.tests...)
	ir.Replace(test, func(stmt ir.Stmt) ir.Stmt {
		if d, ok := stmt.(*ir.Declare); ok && values[d.Var] == nil && mentions(s.work, d.Var) {
			work = append(work, d)
			return &ir.Block{Where: at}
		}
		if stmt == s.gate {
			return &ir.Block{Where: at, Body: append(saves, stmt)}
		}
		return stmt
	})
	test = append(test, ir.Set(at.At, passed, ir.Binary(ir.Or, passed, ir.Binary(ir.ShiftLeft, passes, tested))))
	ir.EachExpr(test, func(e *ir.Expr) { *e = ir.WithValue(*e, s.Var, ir.Plus(from, ir.As(s.Var.Type, tested))) })
	ir.EachExpr(s.work, func(e *ir.Expr) { *e = ir.Substitute(*e, func(ref *ir.VarRef) ir.Expr { return values[ref.Var] }) })
	return append(list,
		&ir.Loop{Where: at, Ranges: []ir.Range{{Var: tested.Var, From: ir.I64(0), To: ir.Minus(count, ir.I64(1))}}, Body: test},
		ir.Set(at.At, dense, ir.Binary(ir.Equal, passed, ir.I64(-1))),
		&ir.While{Where: at, Cond: ir.Binary(ir.NotEqual, passed, ir.I64(0)), Body: append(work, s.work...)})
}
