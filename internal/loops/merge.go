package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// mergeStores gives one store to each element that all the branches of a condition end by setting. LLVM merges at most two, and masks the rest.
func mergeStores(body []ir.Stmt, aliases *alias.Scope) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if !ok || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		if loop.mayBecomeMaskedVectors() {
			mergeStoresIn(*loop.body, variationOf(loop.Var, *loop.body), aliases)
		}
		if isStraightforward(*loop.body) {
			storeCorrections(*loop.body, variationOf(loop.Var, *loop.body))
		}
		return false
	})
}

// storeCorrections has if (x(i) > top) x(i) = top store either way, if the trip has already set that element.
// LLVM then needs neither a branch nor a mask, but sees that itself only if no other store comes between.
func storeCorrections(list []ir.Stmt, trips variation) {
	var stored []ir.Expr
	for i, s := range list {
		switch s := s.(type) {
		case *ir.Label:
			stored = nil
		case *ir.Block:
			storeCorrections(s.Body, trips)
		case *ir.Assign:
			if len(stored) < mostElements && trips.staysPut(s.To) {
				stored = append(stored, s.To)
			}
		case *ir.If:
			if len(s.Then) != 1 || len(s.Else) > 0 {
				continue
			}
			if set, ok := s.Then[0].(*ir.Assign); ok && ir.IsAmong(set.To, stored) && arithmeticIn(s.Then, trips) <= 1 {
				list[i] = ir.Set(set.At, set.To, ir.Pick(ir.As(ir.Bool, s.Cond), set.From, set.To))
			}
		}
	}
}

// staysPut reports whether e is a real in an array, which is the same one throughout a trip.
func (v variation) staysPut(e ir.Expr) bool {
	inArray := false
	for part := e; part != nil; part = ir.Parent(part) {
		if element, ok := part.(*ir.Index); ok {
			if inArray = true; !v.holdsInTrip(element) {
				return false
			}
		}
	}
	return inArray && e.Type().Category == ir.Real && !isVolatile(e)
}

func (v variation) holdsInTrip(element *ir.Index) bool {
	return !slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool {
		return !v.isFixed(sub.Index) && !isOffsetFrom(sub.Index, v.index, v.isFixed)
	})
}

func mergeStoresIn(list []ir.Stmt, trips variation, aliases *alias.Scope) {
	const mostMerged = 16
	for i, s := range list {
		if block, ok := s.(*ir.Block); ok {
			mergeStoresIn(block.Body, trips, aliases)
			continue
		}
		var declared, stores []ir.Stmt
		var later []*ir.Assign
		for len(stores) < mostMerged {
			sets := lastAssignments([]ir.Stmt{s}, later)
			if len(sets) < 2 || mayLeave([]ir.Stmt{s}) || !trips.isOneElement(sets) || mayRead(later, sets[0].To, aliases) {
				break
			}
			at, element := ir.At(s.Span()), sets[0].To
			value := ir.Ref(at.At, ir.Temp("value", element.Type()))
			for _, set := range sets {
				set.To = value
			}
			declared, later = append(declared, &ir.Declare{Where: at, Var: value.Var}), append(later, sets...)
			stores = slices.Insert(stores, 0, ir.Stmt(ir.Set(at.At, element, value)))
		}
		if len(stores) > 0 {
			list[i] = &ir.Block{Where: ir.At(s.Span()), Body: slices.Concat(declared, []ir.Stmt{s}, stores)}
		}
	}
}

// mayRead reports whether the values that some statements assign may come from the array of an element.
func mayRead(sets []*ir.Assign, element ir.Expr, aliases *alias.Scope) bool {
	return slices.ContainsFunc(sets, func(set *ir.Assign) bool {
		return isVolatile(element) || !isArithmetic(set.From) || ir.Contains(set.From, func(e ir.Expr) bool {
			return ir.IsDesignator(e) && e.Rank() == 0 && e.Type().IsValue() && aliases.MayOverlap(wholeOf(element), wholeOf(e))
		})
	})
}

// lastAssignments returns those with which the statements may end, but for some that are left out, or nil if they may end otherwise.
func lastAssignments(list []ir.Stmt, leftOut []*ir.Assign) []*ir.Assign {
	for _, s := range slices.Backward(list) {
		switch s := s.(type) {
		case *ir.Assign:
			if slices.Contains(leftOut, s) {
				continue
			}
			return []*ir.Assign{s}
		case *ir.Block:
			return lastAssignments(s.Body, leftOut)
		case *ir.If:
			if then, orElse := lastAssignments(s.Then, leftOut), lastAssignments(s.Else, leftOut); then != nil && orElse != nil {
				return append(then, orElse...)
			}
		}
		break
	}
	return nil
}

// isOneElement reports whether the assignments set the same element, whose subscripts hold throughout a trip.
func (v variation) isOneElement(sets []*ir.Assign) bool {
	element, ok := sets[0].To.(*ir.Index)
	if !ok || !isName(element.Base) || v.own[ir.Root(element)] || !v.holdsInTrip(element) {
		return false
	}
	for _, set := range sets {
		ok = ok && ir.SameExpr(set.To, element)
	}
	return ok
}
