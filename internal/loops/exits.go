package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostExitParts bounds the tests and the assignments of a walk.
const mostExitParts = 8

// A walk is a loop that steps by one towards a limit, but may leave before that, as a search or an insertion sort does.
type walk struct {
	ir.Where
	index     *ir.Var
	direction int64
	// Until the index of a DO WHILE reaches limit, only the exits end it. condition returns its test with another limit.
	limit     ir.Expr
	condition func(limit ir.Expr) ir.Expr
	// exits end the loop, and are tested in this order. work is what a trip does if none holds, besides its step.
	exits []ir.Expr
	work  []*ir.Assign
	// early says that some of the work comes before a test.
	early bool
	trips variation
}

// asWalk accepts a DO or DO WHILE that only tests whether to leave, and assigns to elements.
func asWalk(s ir.Stmt) *walk {
	w := &walk{Where: ir.At(s.Span())}
	switch s := s.(type) {
	case *ir.Do:
		loop, long := asCounted(s)
		if !long || loop.isShorterThan(leastLeaped) || !w.takes(s.Body, s.Body) {
			return nil
		}
		w.index, w.direction, w.trips = loop.Var, loop.direction(), variationOf(loop.Var, s.Body)
	case *ir.While:
		if s.Cond == nil || len(s.Body) == 0 || !w.stepsBy(s.Body[len(s.Body)-1]) {
			return nil
		}
		w.trips = variationOf(w.index, s.Body)
		if w.addExits(s.Cond, false); !w.findLimit() || !w.takes(s.Body[:len(s.Body)-1], s.Body) {
			return nil
		}
	default:
		return nil
	}
	if w.direction == 0 || len(w.exits) == 0 || len(w.exits)+len(w.work) > mostExitParts || !isPlain(w.index) || w.index.Type.Kind != 4 && w.index.Type.Kind != 8 {
		return nil
	}
	return w
}

func (w *walk) stepsBy(s ir.Stmt) bool {
	set, ok := s.(*ir.Assign)
	if !ok || ir.Parent(set.To) != nil || ir.Named(set.To) == nil || set.To.Type().Category != ir.Integer {
		return false
	}
	term, step := ir.SplitOffset(set.From)
	w.index, w.direction = ir.Named(set.To), step
	return (step == 1 || step == -1) && ir.SameExpr(term, set.To)
}

// takes sorts some of the statements of a body into exits and work.
func (w *walk) takes(list, body []ir.Stmt) bool {
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Assign:
			if _, element := s.To.(*ir.Index); !element || !s.To.Type().IsValue() || len(w.work) == mostExitParts {
				return false
			}
			w.work = append(w.work, s)
		case *ir.If:
			if len(s.Else) > 0 || len(w.exits) > mostExitParts || !alwaysLeaves(s.Then, body) {
				return false
			}
			w.early = w.early || len(w.work) > 0
			w.addExits(s.Cond, true)
		case *ir.Label:
		default:
			return false
		}
	}
	return true
}

// alwaysLeaves reports whether a branch ends in a jump out of body.
func alwaysLeaves(branch, body []ir.Stmt) bool {
	if len(branch) == 0 {
		return false
	}
	jump, ok := branch[len(branch)-1].(*ir.Goto)
	return ok && !slices.Contains(body, ir.Stmt(jump.To))
}

// addExits notes that the loop ends if cond has some value, and takes that apart into tests of which any one is enough.
func (w *walk) addExits(cond ir.Expr, value bool) {
	op, _ := cond.(*ir.Operation)
	switch {
	case op == nil || len(w.exits) > mostExitParts:
	case op.Op == ir.Paren, op.Op == ir.Not:
		w.addExits(op.Args[0], value == (op.Op == ir.Paren))
		return
	case op.Op == ir.Or && value, op.Op == ir.And && !value, op.Op == ir.Choose && !value && isFalse(op.Args[2]):
		w.addExits(op.Args[0], value)
		w.addExits(op.Args[1], value)
		return
	case op.Op == ir.Choose && value && isTrue(op.Args[1]):
		w.addExits(op.Args[0], value)
		w.addExits(op.Args[2], value)
		return
	}
	if cond = ir.As(ir.Bool, cond); !value {
		cond = ir.Negate(cond)
	}
	w.exits = append(w.exits, cond)
}

func isTrue(e ir.Expr) bool {
	truth, constant := e.(*ir.LogicalConst)
	return constant && truth.Value
}

// findLimit takes from the exits of a DO WHILE's condition the first that only holds once the index has gone past something fixed.
func (w *walk) findLimit() bool {
	for i, exit := range w.exits {
		test, _ := exit.(*ir.Operation)
		negated := test != nil && test.Op == ir.Not
		if negated {
			test, _ = test.Args[0].(*ir.Operation)
		}
		if test == nil || !slices.Contains([]ir.Op{ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual}, test.Op) {
			continue
		}
		side, above := 1, test.Op == ir.Greater || test.Op == ir.GreaterEqual
		if ir.Named(test.Args[1]) == w.index {
			side, above = 0, !above
		}
		index, bound := test.Args[1-side], test.Args[side]
		// A later test is made only if those before it fail.
		if ir.Named(index) != w.index || (above != negated) != (w.direction > 0) || !w.trips.isFixed(bound) || i > 0 && ir.Contains(bound, mayTrap) {
			continue
		}
		exits := slices.Clone(w.exits)
		w.limit, w.exits = bound, slices.Delete(w.exits, i, i+1)
		w.condition = func(limit ir.Expr) ir.Expr {
			args := slices.Clone(test.Args)
			args[side] = limit
			if exits[i] = ir.Binary(test.Op, args[0], args[1]); negated {
				exits[i] = ir.Negate(exits[i])
			}
			var goesOn ir.Expr = ir.Truth(true)
			for _, exit := range exits {
				goesOn = andThen(goesOn, ir.Negate(exit))
			}
			return goesOn
		}
		return true
	}
	return false
}

// testedElements returns the variables that the exits read, if those can be tested for many trips before any does its work.
func (w *walk) testedElements(aliases *alias.Scope) (tested []ir.Expr, ok bool) {
	var reads func(e ir.Expr) bool
	reads = func(e ir.Expr) bool {
		if ir.IsDesignator(e) && ir.Named(e) != w.index {
			if !ir.IsAmong(e, tested) {
				tested = append(tested, e)
			}
			return e.Rank() == 0 && w.staysUnchanged(e, aliases)
		}
		op, computed := e.(*ir.Operation)
		if !computed {
			_, asks := e.(*ir.Query)
			return ir.IsConstant(e) || ir.Named(e) == w.index || asks && w.trips.isFixed(e) && !mayTrap(e)
		}
		return isHarmless(op) && !slices.ContainsFunc(op.Args, func(arg ir.Expr) bool { return !reads(arg) })
	}
	for _, exit := range w.exits {
		if !isBrief(exit) || !reads(exit) {
			return nil, false
		}
	}
	return tested, slices.ContainsFunc(tested, func(e ir.Expr) bool { return ir.Uses(e, w.index) })
}

// follows accepts an element of which the first subscript alone moves with the index.
func (w *walk) follows(e ir.Expr) bool {
	element, ok := e.(*ir.Index)
	return ok && counted{Range: ir.Range{Var: w.index}}.walksAlong(element, w.trips)
}

// staysUnchanged reports whether no work can set a tested variable before its test.
func (w *walk) staysUnchanged(tested ir.Expr, aliases *alias.Scope) bool {
	moves := ir.Uses(tested, w.index)
	return (!moves || w.follows(tested)) && !slices.ContainsFunc(w.work, func(s *ir.Assign) bool {
		set := s.To.(*ir.Index)
		if !aliases.MayOverlap(wholeOf(set), wholeOf(tested)) {
			return false
		}
		if !moves || !ir.SameExpr(set.Base, ir.Parent(tested)) {
			return true
		}
		ahead, known := distanceBetween(set.Subs[0].Index, tested.(*ir.Index).Subs[0].Index)
		return !known || ahead*w.direction > 0 || ahead == 0 && w.early
	})
}
