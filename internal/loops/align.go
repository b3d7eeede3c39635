package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

const (
	lineBytes = 64
	// leastAligned is the fewest trips that repay a vector which is partly idle.
	leastAligned = 256
	// mostAlignedWork is the arithmetic for each element that would hide the cost of fetching it.
	mostAlignedWork = 3
)

// alignRows starts the vectors of a long loop along a grid's row at a cache line, since a vector that straddles two costs as much as two.
// A large array starts at one. The count of trips before that comes from subscripts, not addresses, so a reduction's bits repeat.
func alignRows(p *ir.Proc, aliases *alias.Scope) {
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || !isPlain(loop.Var) || !*loop.independent || *loop.advice != 0 || !loop.isBoundByMemory(aliases) {
			return s
		}
		lead := loop.leadingElement()
		if lead == nil || loop.mayFaultOnZeros() || !namesItsScalars(loop.Var, *loop.body, aliases) {
			return s
		}
		body, ok := inlined(*loop.body, p)
		if !ok {
			return s
		}
		return loop.within(s, func(from, to ir.Expr) []ir.Stmt {
			at, t := ir.At(s.Span()), loop.Var.Type
			index := loop.withOwnIndex(body)
			var head []ir.Stmt
			start := newVariable(&head, at.At, "start", ir.Plus(from, ir.As(t, elementsToLine(ir.WithValue(lead, loop.Var, from).(*ir.Index)))))
			first := ir.Range{Var: index, From: from, To: ir.Minus(start, ir.Int(t, 1))}
			head = append(head, &ir.Loop{Where: at, Ranges: []ir.Range{first}, Body: body, Independent: true, Advice: ir.PartOfVector}, ir.Set(at.At, from, start))
			long := ir.Binary(ir.GreaterEqual, tripsBetween(from, to), ir.I64(leastAligned))
			var alike ir.Expr = ir.Truth(true)
			if !loop.mostlyUses(lead) {
				// The gain must then come from the rows on either side.
				alike = ir.Binary(ir.Equal, ir.Binary(ir.And, ir.AskDim(ir.StrideOf, lead.Base, 1), ir.I64(lineBytes-1)), ir.I64(0))
			}
			return []ir.Stmt{&ir.If{Where: at, Cond: ir.Pick(long, alike, ir.Truth(false)), Then: head}, s}
		})
	})
}

func (c counted) isBoundByMemory(aliases *alias.Scope) bool {
	if trips, constant := ir.IntValue(ir.TripCount(c.From, c.To, nil)); constant && trips < leastAligned || hasInnerWork(*c.body) {
		return false
	}
	elements, few := elementsIn(*c.body, mostElements)
	only := few && isStraightforward(*c.body)
	ir.EachExpr(*c.body, func(e *ir.Expr) { only = only && isArithmetic(*e) })
	return only && len(elements) > 1 && arithmeticIn(*c.body, variationOf(c.Var, *c.body)) <= mostAlignedWork*len(elements) && c.isLightVectorWork(aliases)
}

// mayFaultOnZeros reports whether the idle lanes of a vector could raise a floating-point exception, as by dividing 0 by 0.
func (c counted) mayFaultOnZeros() (found bool) {
	isFixed := variationOf(c.Var, *c.body).isFixed
	eachExpr(*c.body, func(e ir.Expr) bool {
		if op, ok := e.(*ir.Operation); ok && (op.Of.Category == ir.Real || op.Of.Category == ir.Complex) {
			power, _ := ir.IntValue(op.Args[len(op.Args)-1])
			found = found || op.Op == ir.Div && !isFixed(op.Args[1]) || op.Op == ir.Pow && power <= 0 || op.Name != "" && !isFixed(op)
		}
		found = found || isCall(e)
		return !found
	})
	return found
}

// leadingElement returns the last element that each trip takes from a row of a grid, or nil. That is usually one that it sets.
func (c counted) leadingElement() (lead *ir.Index) {
	trips := variationOf(c.Var, *c.body)
	eachSureExpr(*c.body, func(e ir.Expr) {
		element, ok := e.(*ir.Index)
		if !ok || e.Rank() > 0 || e.Type().Category != ir.Real && e.Type().Category != ir.Integer || !isName(element.Base) || trips.own[ir.Root(e)] {
			return
		}
		rest := element.Subs[1:]
		if isOffsetFrom(element.Subs[0].Index, c.Var, trips.isFixed) &&
			!slices.ContainsFunc(rest, func(sub ir.Subscript) bool { return !trips.isFixed(sub.Index) }) &&
			slices.ContainsFunc(rest, func(sub ir.Subscript) bool { return !ir.IsConstant(sub.Index) }) {
			lead = element
		}
	})
	return lead
}

// mostlyUses reports whether over a third of a loop's elements have the subscripts of lead, and so are likely to be aligned with it.
func (c counted) mostlyUses(lead *ir.Index) bool {
	elements, _ := elementsIn(*c.body, mostElements)
	alike := 0
	for _, e := range elements {
		if element, ok := e.(*ir.Index); ok && slices.EqualFunc(element.Subs, lead.Subs, ir.SameSubscript) {
			alike++
		}
	}
	return alike > 1 && 3*alike > len(elements)
}

// elementsToLine counts the elements from e to the next that is a whole number of lines from its array's start.
func elementsToLine(e *ir.Index) ir.Expr {
	bytes := ir.Expr(ir.I64(0))
	for d, sub := range e.Subs {
		steps := ir.Minus(ir.As(ir.Int64, sub.Index), ir.LowerBound(e.Base, d))
		bytes = ir.Minus(bytes, ir.Times(steps, ir.AskDim(ir.StrideOf, e.Base, d)))
	}
	return ir.Binary(ir.Div, ir.Binary(ir.And, bytes, ir.I64(lineBytes-1)), ir.I64(layout.Size(e.Of)))
}
