package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// extractTallies is extractTerms for a(k) = a(k) + x, where each trip computes its own k, as for a histogram.
func extractTallies(trips variation, body []ir.Stmt, aliases *alias.Scope, newPlace func(ir.Type) ir.Expr) (start, adds []ir.Stmt) {
	tallies := talliesOf(trips, body, aliases)
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		set, ok := s.(*ir.Assign)
		if !ok || !slices.ContainsFunc(tallies, func(t total) bool { return t.steps[s] != nil }) {
			return s
		}
		block := &ir.Block{Where: set.Where}
		kept := func(e ir.Expr) ir.Expr {
			place := newPlace(e.Type())
			block.Body = append(block.Body, ir.Set(set.At, place, e))
			return place
		}
		bin := set.To.(*ir.Index)
		subs := make([]ir.Subscript, len(bin.Subs))
		for d, sub := range bin.Subs {
			subs[d].Index = kept(sub.Index)
		}
		element := ir.Subscripted(bin.At, bin.Base, subs)
		var sum ir.Expr = element
		for _, term := range termsOf(set.From, bin) {
			sum = ir.Plus(sum, kept(term))
		}
		reached := kept(ir.Truth(true))
		start = append(start, ir.Set(set.At, reached, ir.Truth(false)))
		adds = append(adds, &ir.If{Where: set.Where, Cond: reached, Then: []ir.Stmt{ir.Set(set.At, element, sum)}})
		return block
	})
	return start, adds
}

// talliesOf finds the arrays that a loop only adds to, at places that do not simply follow its index.
func talliesOf(trips variation, body []ir.Stmt, aliases *alias.Scope) (tallies []total) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		set, ok := s.(*ir.Assign)
		if !ok {
			_, block := s.(*ir.Block)
			_, branches := s.(*ir.If)
			return block || branches
		}
		bin, ok := set.To.(*ir.Index)
		if !ok || !isOwnStorage(bin.Base) || len(termsOf(set.From, bin)) == 0 {
			return false
		}
		values, wanders := termsOf(set.From, bin), false
		for _, sub := range bin.Subs {
			values, wanders = append(values, sub.Index), wanders || !trips.isFixed(sub.Index) && !isOffsetFrom(sub.Index, trips.index, trips.isFixed)
		}
		if wanders {
			tallies = withStep(tallies, bin.Base, ir.Add, s, values)
		}
		return false
	})
	return slices.DeleteFunc(tallies, func(t total) bool { return t.isOtherwiseUsed(trips, body, aliases) })
}
