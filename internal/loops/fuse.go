package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// mostFusedArrays keeps the addresses in registers, and the streams within what a processor follows.
	mostFusedArrays     = 8
	mostFusedStatements = 32
)

// fuseLoops joins neighbouring DO loops over the same range that use the same array, so that its elements are fetched once.
func fuseLoops(list *[]ir.Stmt, aliases *alias.Scope, log *diag.Log) {
	var first *ir.Do
	*list = slices.DeleteFunc(*list, func(s ir.Stmt) bool {
		second, _ := s.(*ir.Do)
		if first == nil || second == nil || !mayFuse(first, second, aliases) {
			first = second
			return false
		}
		log.Remark(second.At, "fused with the loop before")
		first.Body, first.Independent = slices.Concat(first.Body, second.Body), false
		return true
	})
	for _, s := range *list {
		ir.Parts(s, ir.Visitor{List: func(list *[]ir.Stmt) { fuseLoops(list, aliases, log) }})
	}
}

func mayFuse(first, second *ir.Do, aliases *alias.Scope) bool {
	a, long := asCounted(first)
	b, _ := asCounted(second)
	if !long || a.Var != b.Var || !isPlain(a.Var) || !fitsInBlocks(a.Range) || !fitsInBlocks(b.Range) || !ir.SameExpr(a.From, b.From) || !ir.SameExpr(a.To, b.To) {
		return false
	}
	both := slices.Concat(first.Body, second.Body)
	if !onlyComputes(both) {
		return false
	}
	trips := variationOf(a.Var, both)
	return trips.changes[a.Var] == 0 && trips.isFixed(a.From) && trips.isFixed(a.To) && gainsByFusing(a, b, aliases) &&
		namesItsScalars(a.Var, both, aliases) && a.leavesAlone(b, trips, aliases) && b.leavesAlone(a, trips, aliases)
}

// onlyComputes accepts a few assignments of plain arithmetic, and DO loops around them.
func onlyComputes(body []ir.Stmt) bool {
	statements := 0
	for s := range ir.All[ir.Stmt](body) {
		_, assigns := s.(*ir.Assign)
		_, counts := s.(*ir.Do)
		if statements++; statements > mostFusedStatements || !assigns && !counts {
			return false
		}
	}
	only := isStraightforward(body)
	ir.EachExpr(body, func(e *ir.Expr) { only = only && isArithmetic(*e) && !isVolatile(*e) })
	return only
}

// gainsByFusing reports whether two loops share an array. Innermost ones must both vectorize, or the slower would hold up the other.
func gainsByFusing(a, b counted, aliases *alias.Scope) bool {
	arraysOf := func(c counted) (arrays []*ir.Var) {
		eachExpr(*c.body, func(e ir.Expr) bool {
			if element, ok := e.(*ir.Index); ok && ir.Uses(e, c.Var) && !slices.Contains(arrays, ir.Named(element.Base)) {
				arrays = append(arrays, ir.Named(element.Base))
			}
			return true
		})
		return arrays
	}
	ours, theirs := arraysOf(a), arraysOf(b)
	added := slices.DeleteFunc(slices.Clone(theirs), func(v *ir.Var) bool { return slices.Contains(ours, v) })
	switch {
	case len(added) == len(theirs):
		return false
	case len(loopsIn(*a.body)) > 0 && len(loopsIn(*b.body)) > 0:
		return true
	}
	return len(ours)+len(added) <= mostFusedArrays && a.isLightVectorWork(aliases) && b.isLightVectorWork(aliases)
}

// isLightVectorWork accepts an innermost loop over adjacent elements, whose trips share nothing but a declared reduction.
func (c counted) isLightVectorWork(aliases *alias.Scope) bool {
	body := *c.body
	if hasInnerWork(body) || hasSlowMath(body, 0) || c.stridedCost(body) > 0 || !c.hasNoDependence(aliases) {
		return false
	}
	return c.carriesOnlyReductions()
}

func (c counted) carriesOnlyReductions() bool {
	carried := exposedIn(*c.body)
	for s := range ir.All[*ir.Assign](*c.body) {
		step, computes := s.From.(*ir.Operation)
		if ref, whole := s.To.(*ir.VarRef); whole && slices.Contains(carried, ref.Var) && (!computes || !step.Regroup) {
			return false
		}
	}
	return true
}

// leavesAlone reports whether nothing that a trip of c sets matters to another trip of the other loop.
func (c counted) leavesAlone(other counted, trips variation, aliases *alias.Scope) bool {
	// Both may use a scalar as scratch space.
	carried := slices.Concat(exposedIn(*c.body), exposedIn(*other.body))
	for v := range assigned(*c.body) {
		if v.Rank() == 0 && v.Type.IsValue() && mentions(*other.body, v) &&
			(slices.Contains(carried, v) || !isReplacedBy(*c.body, v) || !isReplacedBy(*other.body, v)) {
			return false
		}
	}
	alone := true
	for s := range ir.All[*ir.Assign](*c.body) {
		if _, whole := s.To.(*ir.VarRef); whole {
			continue
		}
		set, ok := s.To.(*ir.Index)
		if !ok || !isName(set.Base) {
			return false
		}
		eachRead(*other.body, func(e ir.Expr) {
			alone = alone && (!aliases.MayOverlap(set.Base, wholeOf(e)) || c.neverMeet(set, e, trips.isFixed))
		})
	}
	return alone
}
