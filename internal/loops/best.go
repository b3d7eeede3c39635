package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// searchedTrips are tried at once. Among random values, about one such block in each doubling of the length has a new best.
const searchedTrips = 64

// skipToBetterValues is for a search like if (d < least) then least = d; nearest = i, which no vector can do. Vectors
// first try each block with the best so far, and the loop as it was written runs only if that is beaten there.
func skipToBetterValues(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || *loop.advice != 0 || !loop.mayRunInStretches() || !loop.mayBeSifted(aliases) || loop.isShorterThan(2*searchedTrips) {
			return s
		}
		searches := loop.searchesIn(*loop.body)
		if searches == nil {
			return s
		}
		trial, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		if spellOutCopies(loop.Var, trial); loop.searchesIn(trial) == nil || loop.gatheredCost(trial) > 0 {
			return s
		}
		log.Remark(s.Span(), "%d iterations at a time are skipped if none has a better value", searchedTrips)
		return loop.inStretches(s, func(st *stretch, body []ir.Stmt) {
			st.limit(ir.I64(searchedTrips))
			first, last := st.ends()
			// The first block always has one, and so a short search pays nothing.
			beaten := newVariable(&st.each, st.At, "beaten", ir.As(ir.Int32, ir.Binary(ir.Equal, st.done, ir.I64(0))))
			ir.Root(beaten).Attrs |= ir.Accumulator
			var start []ir.Stmt
			// If LLVM saw the zero it would make a choice of the step, which is no reduction to it.
			beats := newVariable(&start, st.At, "beats", newVariable(&st.setup, st.At, "nothing", ir.Opaque(ir.Int(ir.Int32, 0))))
			for _, search := range loop.searchesIn(trial) {
				search.Then, search.Seldom = []ir.Stmt{ir.Set(st.At, beats, ir.Int(ir.Int32, 1))}, false
			}
			for _, search := range searches {
				search.Seldom = true
			}
			trial = append(start, &ir.Block{Where: st.Where, Body: trial}, ir.Set(st.At, beaten, ir.Binary(ir.Or, beaten, beats)))
			isBeaten := ir.Binary(ir.NotEqual, beaten, ir.Int(ir.Int32, 0))
			st.each = append(st.each,
				&ir.If{Where: st.Where, Cond: isBeaten, Else: []ir.Stmt{loop.like(s, first, last, trial, true, ir.TwoVectors)}},
				&ir.If{Where: st.Where, Cond: isBeaten, Then: []ir.Stmt{loop.like(s, first, last, body, false, ir.StayScalar)}})
		})
	})
}

func (c counted) isShorterThan(least int64) bool {
	trips, constant := ir.IntValue(ir.TripCount(c.From, c.To, c.Step))
	return constant && trips < least
}

// searchesIn returns the branches in which a body, which sets only scalars, keeps better values. Nothing else
// may outlast a trip, and only such a branch and its test may use what it keeps. It returns nil if that is not so.
func (c counted) searchesIn(body []ir.Stmt) (searches []*ir.If) {
	const most = 8
	for s := range ir.All[ir.Stmt](body) {
		switch s := s.(type) {
		case *ir.Assign:
			if ir.Parent(s.To) != nil || hasCalls(s.From) {
				return nil
			}
		case *ir.If:
			if hasCalls(s.Cond) || len(searches) == most {
				return nil
			} else if len(s.Else) == 0 && c.keepsBetter(s) {
				searches = append(searches, s)
			}
		}
	}
	// LLVM makes reductions of lone integers.
	if !slices.ContainsFunc(searches, func(s *ir.If) bool { return len(s.Then) > 1 || !isIntegerExtreme(s) }) {
		return nil
	}
	changes, everywhere := assigned(body), mentionsIn(body)
	for _, search := range searches {
		inside := mentionsIn([]ir.Stmt{search})
		for v := range assigned(search.Then) {
			if delete(changes, v); everywhere[v] > inside[v] {
				return nil
			}
		}
	}
	if slices.ContainsFunc(exposedIn(body), func(v *ir.Var) bool { return changes[v] > 0 }) {
		return nil
	}
	return searches
}

func isIntegerExtreme(search *ir.If) bool {
	set := search.Then[0].(*ir.Assign)
	test, ok := search.Cond.(*ir.Operation)
	return ok && set.To.Type().Category == ir.Integer && ir.IsAmong(set.To, test.Args) && ir.IsAmong(set.From, test.Args)
}

// keepsBetter accepts a branch that only assigns, if its test ends in an ordering of something new and something that the branch changes.
func (c counted) keepsBetter(s *ir.If) bool {
	if slices.ContainsFunc(s.Then, func(s ir.Stmt) bool { _, assigns := s.(*ir.Assign); return !assigns }) {
		return false
	}
	kept := assigned(s.Then)
	usesKept := func(e ir.Expr) bool { return ir.Contains(e, func(e ir.Expr) bool { return kept[ir.Named(e)] > 0 }) }
	var orders func(ir.Expr) bool
	orders = func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		switch {
		case !ok:
			return false
		case op.Op == ir.Paren, op.Op == ir.Convert:
			return orders(op.Args[0])
		case op.Op == ir.And && !usesKept(op.Args[1]):
			return orders(op.Args[0])
		case op.Op == ir.And, op.Op == ir.Choose && isFalse(op.Args[2]):
			return !usesKept(op.Args[0]) && orders(op.Args[1])
		case !op.Op.IsComparison() || op.Op == ir.Equal || op.Op == ir.NotEqual || usesKept(op.Args[0]) == usesKept(op.Args[1]):
			return false
		}
		// With a stale best, any other arithmetic would be what the program never does.
		best := op.Args[slices.IndexFunc(op.Args, usesKept)]
		return !ir.Contains(best, func(e ir.Expr) bool {
			v := ir.Named(e)
			return v != nil && v.Rank() == 0 && kept[v] == 0 && (v == c.Var || assigned(*c.body)[v] > 0 || v.Is(ir.Synthetic))
		})
	}
	return orders(s.Cond)
}
