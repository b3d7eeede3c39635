package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/lanes"
)

// laneOrder finds out whether elements go through the same steps if each statement is done for all the lanes before the next.
type laneOrder struct {
	*lanes.Plan
	aliases *alias.Scope
	// namesDiffer says that arrays of different names share no element between trips, and trusted that this was needed.
	// An independent loop promises no more, since it may reuse an element as scratch space, or read what the trip before has set.
	namesDiffer, trusted bool
	// tests must pass too. No trip changes them.
	tests []ir.Expr
}

// holds reports whether that is so, given the tests that it adds.
func (o *laneOrder) holds(line []ir.Stmt) bool {
	var used []lanes.Access
	for set := range ir.All[*ir.Assign](line) {
		note := func(e ir.Expr) bool {
			if isScalarVariable(e) && (ir.Parent(e) != nil || !o.Varies(e)) {
				used = append(used, lanes.Access{Element: e})
			}
			return true
		}
		ir.InspectExpr(set.From, note)
		ir.InspectExpr(set.To, func(e ir.Expr) bool { return e == set.To || note(e) })
		if ir.Parent(set.To) != nil {
			used = append(used, lanes.Access{Element: set.To, Sets: true})
		}
	}
	if len(used) > mostElements {
		return false
	}
	for i, early := range used {
		for _, late := range used[i+1:] {
			if (early.Sets || late.Sets) && o.aliases.MayOverlap(wholeOf(early.Element), wholeOf(late.Element)) && !o.keepsOrder(early.Element, late.Element) {
				return false
			}
		}
	}
	return true
}

// keepsOrder reports whether no lane's late is the early of a later lane.
func (o *laneOrder) keepsOrder(early, late ir.Expr) bool {
	a, b := o.onlyMover(early), o.onlyMover(late)
	switch {
	case a == nil || b == nil:
		return false
	case !ir.SameExpr(a.Base, b.Base):
		o.trusted = true
		return o.namesDiffer && !ir.SameExpr(wholeOf(a), wholeOf(b)) && ir.Root(a).Storage != ir.Associated && ir.Root(b).Storage != ir.Associated
	}
	var test ir.Expr
	for d := range a.Subs {
		x, y := a.Subs[d].Index, b.Subs[d].Index
		slope, even := ir.IntValue(o.Slope(x))
		if !even || !ir.IsInt(o.Slope(y), slope) {
			continue
		}
		xTerm, xOffset := ir.SplitOffset(x)
		yTerm, yOffset := ir.SplitOffset(y)
		switch ahead := yOffset - xOffset; {
		case !ir.SameExpr(xTerm, yTerm):
			if slope == 1 || slope == -1 {
				test = o.isNotJustAhead(x, y, slope)
			}
		case slope == 0 && ahead != 0, slope != 0 && (ahead%slope != 0 || ahead/slope <= 0):
			return true
		}
	}
	if test != nil && !ir.IsAmong(test, o.tests) {
		o.tests = append(o.tests, test)
	}
	return test != nil
}

// onlyMover returns the element of a fixed array that e is, or is a plain part of; or nil.
func (o *laneOrder) onlyMover(e ir.Expr) *ir.Index {
	for ; o.Varies(e) && !ir.IsCell(e) && ir.Parent(e) != nil; e = ir.Parent(e) {
		if element, ok := e.(*ir.Index); ok && !o.Varies(element.Base) {
			return element
		}
	}
	return nil
}

// isNotJustAhead tests two subscripts that move together.
func (o *laneOrder) isNotJustAhead(early, late ir.Expr, slope int64) ir.Expr {
	if ir.Contains(ir.Plus(ir.As(ir.Int64, early), ir.As(ir.Int64, late)), func(e ir.Expr) bool { return ir.Parent(e) != nil }) {
		return nil
	}
	zero := ir.Int(o.Index.Type, 0)
	ahead := ir.Times(ir.Minus(ir.WithValue(widenedTerms(late), o.Index, zero), ir.WithValue(widenedTerms(early), o.Index, zero)), ir.I64(slope))
	return ir.Negate(ir.Binary(ir.UnsignedLess, ir.Minus(ahead, ir.I64(1)), ir.I64(o.Width-1)))
}
