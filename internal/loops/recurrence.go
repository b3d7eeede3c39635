package loops

import (
	"cmp"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mostWaitingWork is the arithmetic in a trip past which the processor has enough to do while it waits.
const mostWaitingWork = 60

// recurs reports whether each trip of an innermost loop waits for a real that the one before has computed, other than a sum or an extreme.
func (c counted) recurs(aliases *alias.Scope) bool {
	body := *c.body
	if len(loopsIn(body)) > 0 || !isStraightforward(body) {
		return false
	}
	elements, few := elementsIn(body, mostElements)
	if !few || c.alternates() {
		return false
	}
	trips := variationOf(c.Var, body)
	exposed, totals := exposedIn(body), append(sumsOf(trips, body, nil, aliases), extremesOf(trips, body, aliases)...)
	for s := range ir.All[*ir.Assign](body) {
		if t := s.To.Type(); t.Category != ir.Real && t.Category != ir.Complex {
			continue
		}
		switch to := s.To.(type) {
		case *ir.VarRef:
			if slices.Contains(exposed, to.Var) && !to.Var.Is(ir.Accumulator) && !slices.ContainsFunc(totals, func(t total) bool { return ir.SameExpr(t.variable, to) }) {
				return true
			}
		case *ir.Index:
			if slices.ContainsFunc(elements, func(e ir.Expr) bool { return c.wasJustSet(e, to) }) {
				return true
			}
		}
	}
	return false
}

// alternates reports whether a loop tests a remainder of its index, as a red-black sweep does. A trip then seldom needs the one before.
func (c counted) alternates() bool {
	for test := range ir.All[*ir.If](*c.body) {
		if ir.Contains(test.Cond, func(e ir.Expr) bool {
			op, ok := e.(*ir.Operation)
			return ok && op.Of.Category == ir.Integer && (op.Op == ir.Rem || op.Op == ir.And) && ir.Uses(e, c.Var)
		}) {
			return true
		}
	}
	return false
}

// addsCostlyTerms reports whether an innermost loop has a sum that must keep its order, and whose terms would gain from vectors.
func (c counted) addsCostlyTerms() bool {
	if !isWorthSeparating(c) {
		return false
	}
	for s := range ir.All[*ir.Assign](*c.body) {
		if s.To.Type().Category != ir.Integer && len(termsOf(s.From, s.To)) > 0 && !ir.Uses(s.To, c.Var) {
			return true
		}
	}
	return false
}

// wasJustSet reports whether an element is what set was a trip or two before.
func (c counted) wasJustSet(e ir.Expr, set *ir.Index) (found bool) {
	element, ok := e.(*ir.Index)
	if !ok || !ir.SameExpr(element.Base, set.Base) {
		return false
	}
	for d, sub := range set.Subs {
		distance, known := distanceBetween(sub.Index, element.Subs[d].Index)
		if distance *= c.direction(); !known || distance != 0 && (distance < 0 || distance > 2 || !ir.Uses(sub.Index, c.Var)) {
			return false
		}
		found = found || distance > 0
	}
	return found
}

// direction is 1 or -1 for a loop with such a step, and otherwise 0.
func (c counted) direction() int64 {
	switch {
	case c.Step == nil || ir.IsInt(c.Step, 1):
		return 1
	case ir.IsInt(c.Step, -1):
		return -1
	}
	return 0
}

// distanceBetween returns a - b, if that is a constant.
func distanceBetween(a, b ir.Expr) (distance int64, known bool) {
	x, xOffset := ir.SplitOffset(unwidened(a))
	y, yOffset := ir.SplitOffset(unwidened(b))
	return xOffset - yOffset, a != nil && b != nil && ir.SameExpr(x, y)
}

// unwidened takes off the conversion and the shifts that inlining puts around a subscript.
func unwidened(e ir.Expr) ir.Expr {
	op, ok := e.(*ir.Operation)
	switch {
	case !ok:
		return e
	case op.Op == ir.Convert && op.Args[0].Type().Category == ir.Integer && op.Args[0].Type().Kind <= op.Of.Kind:
		return unwidened(op.Args[0])
	case asSum(op) != nil && ir.IsConstant(op.Args[1]):
		return ir.Apply(op.At, op.Op, op.Of, unwidened(op.Args[0]), op.Args[1])
	case op.Op == ir.Add:
		// The constant of a position goes outside the lower bound.
		term, offset := ir.SplitOffset(unwidened(op.Args[0]))
		if term != nil {
			return ir.Apply(op.At, ir.Add, op.Of, ir.Apply(op.At, ir.Add, op.Of, term, op.Args[1]), ir.I64(offset))
		}
	}
	return e
}

// waitingWidth returns how many iterations should go together through inner loops that recur, or 0.
func (n *nest) waitingWidth(aliases *alias.Scope) (width int64) {
	for _, r := range n.runs {
		loop, ok := asCounted(r.loop)
		switch {
		case !ok || r.serial == 0:
		case loop.addsCostlyTerms() && !n.gathers(r):
			width = cmp.Or(width, scatteredLanes)
		case !loop.recurs(aliases):
			// LLVM can vectorize this one as it is.
			if len(loopsIn(*loop.body)) == 0 && n.gathers(r) {
				return 0
			}
		case n.gathers(r) && arithmeticIn(r.Body, n.variation) > mostWaitingWork:
			return 0
		case n.gathers(r):
			width = jammedLanes
		case width == 0:
			width = scatteredLanes
		}
	}
	return width
}
