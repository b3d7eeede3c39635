package lower

import (
	"slices"

	"ferry/internal/ir"
)

// A sweep of a scan runs light phases together with the forming of prefixes, a group of iterations at a time, so that
// the updates stay in registers and the arithmetic overlaps the fetching.

var groupLanes = ir.I64(ir.PrefixLanes)

// canSweep reports whether the phases are light, and the loop and its items plain.
func (t *tiledScan) canSweep(phases ...[]ir.Stmt) bool {
	return t.Optimize && t.VectorBits > 0 && t.hasUnitRange() && t.ranges[0].Var.Type.Kind >= 4 && isLightPhase(slices.Concat(phases...)) &&
		!slices.ContainsFunc(t.Items, func(item ir.Reduction) bool {
			return item.Combiner != nil || item.Shared.Rank() > 0 || !item.Shared.Type().IsValue()
		})
}

// suitsGroups reports whether the items have vector prefixes, and the phases gather nothing by the loop's index.
func (t *tiledScan) suitsGroups(phases ...[]ir.Stmt) bool {
	index := t.ranges[0].Var
	skips := func(e ir.Expr) bool {
		op, ok := e.(*ir.Operation)
		return (ok && op.Op != ir.Add && op.Op != ir.Sub && op.Op != ir.Convert || ir.Parent(e) != nil) && ir.Uses(e, index)
	}
	isGathered := func(e ir.Expr) bool {
		if element, ok := e.(*ir.Index); ok {
			for d, sub := range element.Subs {
				if ir.Uses(sub.Index, index) && (d > 0 || ir.Contains(sub.Index, skips)) {
					return true
				}
			}
		}
		return ir.Uses(ir.Parent(e), index)
	}
	suits := !slices.ContainsFunc(t.Items, func(item ir.Reduction) bool { return !hasVectorPrefix(item) })
	ir.EachExpr(slices.Concat(phases...), func(e *ir.Expr) { suits = suits && !ir.Contains(*e, isGathered) })
	return suits
}

// isLightPhase accepts conditional assignments of scalar arithmetic that calls nothing.
func isLightPhase(phase []ir.Stmt) bool {
	const mostNodes = 400
	nodes := 0
	isHeavy := func(e ir.Expr) bool {
		nodes++
		switch e := e.(type) {
		case *ir.Operation:
			calls := e.Op == ir.Math && ir.IsTranscendental(e.Name) || e.Op == ir.Pow && !ir.IsInt(e.Args[1], 2) || e.Op == ir.Rem && e.Of.Category == ir.Real
			return calls || e.Rank() > 0 || !e.Of.IsValue() || e.Of.Kind > 8
		case *ir.IntConst, *ir.RealConst, *ir.ComplexConst, *ir.LogicalConst, *ir.VarRef, *ir.Index, *ir.Component:
			return false
		}
		return true
	}
	light := true
	ir.Inspect(phase, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Assign:
			light = light && s.To.Rank() == 0 && s.To.Type().IsValue() && !ir.Contains(s.To, isHeavy) && !ir.Contains(s.From, isHeavy)
		case *ir.If:
			light = light && !ir.Contains(s.Cond, isHeavy)
		default:
			light = false
		}
		return light
	})
	return light && nodes <= mostNodes
}

// atIndex returns a copy of a light phase, with a value in place of the loop's index.
func (t *tiledScan) atIndex(phase []ir.Stmt, index ir.Expr) (copied []ir.Stmt) {
	with := func(e ir.Expr) ir.Expr { return ir.WithValue(e, t.ranges[0].Var, index) }
	for _, s := range phase {
		switch s := s.(type) {
		case *ir.Assign:
			set := *s
			set.To, set.From = with(s.To), with(s.From)
			copied = append(copied, &set)
		case *ir.If:
			copied = append(copied, &ir.If{Where: s.Where, Cond: with(s.Cond), Then: t.atIndex(s.Then, index), Else: t.atIndex(s.Else, index)})
		}
	}
	return copied
}

// A delivery takes the prefixes of the items at iteration k of a sweep. run lowers a phase for that iteration.
type delivery func(k ir.Expr, prefixes []ir.Expr, run func(phase []ir.Stmt))

// A scanSweep runs the input phase for some iterations, and combines their updates into running, which has a scalar for each item.
type scanSweep struct {
	*tiledScan
	running   []ir.Expr
	exclusive bool
	deliver   delivery
	// base is the index of the next iteration. Counting in its own kind lets LLVM see that subscripts are adjacent.
	base *ir.VarRef
}

func (s *scanSweep) run(first, count ir.Expr, inGroups bool) {
	r := s.ranges[0]
	s.base = s.variable("base", ir.As(r.Var.Type, ir.Plus(ir.As(ir.Int64, r.From), first)))
	if !inGroups {
		s.singly(zero, count, 0)
		return
	}
	groups := s.freeze(ir.Binary(ir.Div, count, groupLanes))
	s.groups(groups)
	done := s.freeze(ir.Times(groups, groupLanes))
	s.singly(done, ir.Minus(count, done), ir.FewTrips)
}

// over runs body for some iterations from base on.
func (s *scanSweep) over(trips ir.Expr, advice ir.Advice, body func(lane ir.Expr, run func([]ir.Stmt))) {
	t := s.base.Of
	lane := s.local(ir.Temp("lane", t))
	loop := &ir.Do{Where: s.here(), Var: lane, From: ir.Int(t, 0), To: ir.As(t, ir.Minus(trips, one)), Independent: advice == ir.WholeGroup, Advice: advice}
	loop.Body = s.list(func() {
		index := s.freeze(ir.Plus(s.base, lane))
		body(s.freeze(ir.As(ir.Int64, lane)), func(phase []ir.Stmt) { s.emit(s.stmts(s.atIndex(phase, index))...) })
	})
	s.emit(loop)
}

func (s *scanSweep) input(run func([]ir.Stmt)) {
	for _, item := range s.Items {
		s.stmt(item.Reset(s.at, ir.Ref(s.at, item.Private)))
	}
	run(s.Input)
}

func (s *scanSweep) groups(count ir.Expr) {
	var steps []prefixer
	for i, item := range s.Items {
		steps = append(steps, s.newPrefixer(item, s.running[i], s.exclusive))
	}
	s.each([]ir.Expr{count}, func(at []ir.Expr) {
		s.inElement = false
		var updates []*ir.VarRef
		for _, item := range s.Items {
			updates = append(updates, s.temp(item.Shared.Type(), nil, groupLanes))
		}
		s.over(groupLanes, ir.WholeGroup, func(lane ir.Expr, run func([]ir.Stmt)) {
			s.input(run)
			for i, item := range s.Items {
				s.set(slot(updates[i], ir.Plus(lane, one)), ir.Ref(s.at, item.Private))
			}
		})
		for i, step := range steps {
			s.emit(step.apply(slot(updates[i], one)))
		}
		s.over(groupLanes, ir.WholeGroup, func(lane ir.Expr, run func([]ir.Stmt)) {
			var prefixes []ir.Expr
			for _, group := range updates {
				prefixes = append(prefixes, slot(group, ir.Plus(lane, one)))
			}
			s.deliver(ir.Plus(ir.Times(at[0], groupLanes), lane), prefixes, run)
		})
		s.set(s.base, ir.Plus(s.base, ir.As(s.base.Of, groupLanes)))
	})
	for i, step := range steps {
		s.set(s.running[i], slot(step.carry, one))
	}
}

func (s *scanSweep) singly(done, count ir.Expr, advice ir.Advice) {
	s.over(count, advice, func(lane ir.Expr, run func([]ir.Stmt)) {
		s.input(run)
		prefixes := slices.Clone(s.running)
		for i, item := range s.Items {
			if s.exclusive {
				prefixes[i] = s.freeze(s.running[i])
			}
			s.stmt(item.Combine(s.at, s.running[i], ir.Ref(s.at, item.Private)))
		}
		s.deliver(ir.Plus(done, lane), prefixes, run)
	})
}

// sweepAlone is the whole of a scan that one thread runs.
func (t *tiledScan) sweepAlone(total ir.Expr) {
	s := scanSweep{tiledScan: t, exclusive: t.Exclusive, deliver: func(_ ir.Expr, prefixes []ir.Expr, run func([]ir.Stmt)) {
		for i, item := range t.Items {
			t.set(ir.Ref(t.at, item.Private), prefixes[i])
		}
		run(t.Output)
	}}
	for _, item := range t.Items {
		s.running = append(s.running, t.variable("running", t.scalar(item.Shared)))
	}
	s.run(zero, total, t.suitsGroups(t.Input, t.Output))
	for i, item := range t.Items {
		t.assign(item.Shared, s.running[i])
	}
}

// sweepTile leaves the prefixes of a tile's updates in its arrays.
func (t *tiledScan) sweepTile(first, count ir.Expr) {
	s := scanSweep{tiledScan: t, deliver: func(k ir.Expr, prefixes []ir.Expr, _ func([]ir.Stmt)) {
		for i, updates := range t.updates {
			t.set(slot(updates, ir.Plus(k, one)), prefixes[i])
		}
	}}
	for _, item := range t.Items {
		s.running = append(s.running, t.variable("running", ir.Identity(item.Op, item.Shared.Type())))
	}
	s.run(first, count, true)
}

// A prefixer forms the prefixes of one item, group after group.
type prefixer struct {
	carry *ir.VarRef
	apply func(first ir.Expr) ir.Stmt
}

func (t *tiledScan) newPrefixer(item ir.Reduction, start ir.Expr, exclusive bool) prefixer {
	of := item.Shared.Type()
	carry := t.temp(of, nil, groupLanes)
	t.each([]ir.Expr{groupLanes}, func(at []ir.Expr) { t.set(slot(carry, ir.Plus(at[0], one)), start) })
	// If LLVM knew it to be zero it would shift by expanding, which on AMD processors waits on the last result.
	hidden := t.variable("identity", ir.Identity(item.Op, of))
	hidden.Var.Attrs |= ir.Volatile
	identity := t.freeze(hidden)
	return prefixer{carry, func(first ir.Expr) ir.Stmt {
		return ir.PrefixStmt(t.at, ir.Prefix{Op: item.Op, Exclusive: exclusive}, first, slot(carry, one), identity)
	}}
}
