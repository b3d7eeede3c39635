package loops

import "ferry/internal/ir"

// mergeStores gives one store to a chain of branches that all end by setting the same element. LLVM merges only two, and masks the rest.
func mergeStores(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if !ok || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		if loop.mayBecomeMaskedVectors() {
			mergeStoresIn(*loop.body, variationOf(loop.Var, *loop.body))
		}
		return false
	})
}

func mergeStoresIn(list []ir.Stmt, trips variation) {
	for i, s := range list {
		if block, ok := s.(*ir.Block); ok {
			mergeStoresIn(block.Body, trips)
			continue
		}
		sets := lastAssignments([]ir.Stmt{s})
		if len(sets) <= 2 || mayLeave([]ir.Stmt{s}) || !trips.isOneElement(sets) {
			continue
		}
		at, element := ir.At(s.Span()), sets[0].To
		value := ir.Ref(at.At, ir.Temp("value", element.Type()))
		for _, set := range sets {
			set.To = value
		}
		list[i] = &ir.Block{Where: at, Body: []ir.Stmt{&ir.Declare{Where: at, Var: value.Var}, s, ir.Set(at.At, element, value)}}
	}
}

// lastAssignments returns those with which the statements may end, or nil if they may end otherwise.
func lastAssignments(list []ir.Stmt) []*ir.Assign {
	if len(list) == 0 {
		return nil
	}
	switch s := list[len(list)-1].(type) {
	case *ir.Assign:
		return []*ir.Assign{s}
	case *ir.Block:
		return lastAssignments(s.Body)
	case *ir.If:
		if then, orElse := lastAssignments(s.Then), lastAssignments(s.Else); then != nil && orElse != nil {
			return append(then, orElse...)
		}
	}
	return nil
}

// isOneElement reports whether the assignments set the same element, whose subscripts hold throughout a trip.
func (v variation) isOneElement(sets []*ir.Assign) bool {
	element, ok := sets[0].To.(*ir.Index)
	if !ok || !isName(element.Base) || v.own[ir.Root(element)] {
		return false
	}
	for _, sub := range element.Subs {
		ok = ok && (v.isFixed(sub.Index) || isOffsetFrom(sub.Index, v.index, v.isFixed))
	}
	for _, set := range sets {
		ok = ok && ir.SameExpr(set.To, element)
	}
	return ok
}
