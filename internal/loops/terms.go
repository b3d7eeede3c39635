package loops

import (
	"math"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
)

const (
	// termLanes is so few that the processor adds up one block while it works on the next.
	termLanes = 32
	// costlyTerm is the arithmetic in a trip that outweighs waiting for a sum.
	costlyTerm = 5
	mostTerms  = 12
)

// separateTerms lets LLVM vectorize the costly part of s = s + f(x), whose order must be kept. The
// loop leaves its terms in an array, a block at a time, and a second loop adds them.
func separateTerms(p *ir.Proc, aliases *alias.Scope, log *diag.Log) {
	shared, mentions := sharedByThreads(p.Body), &mentionCounts{proc: p}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || !fitsInBlocks(loop.Range) || !isWorthSeparating(loop) {
			return s
		}
		body, ok := inlined(*loop.body, p)
		if !ok || len(loopsIn(body)) > 0 || !isStraightforward(body) || sideDoorsOf(body, aliases).leadTo(loop.Var) {
			return s
		}
		body = unrolled(body, p)
		spellOutCopies(loop.Var, body)
		if body, ok = asScalars(body, mentions.deadAfter(s)); !ok {
			return s
		}
		n := withTermsApart(loop.Range, body, shared, aliases)
		if n == nil {
			return s
		}
		log.Remark(s.Span(), "the terms of a sum are computed %d at a time, and then added in order", termLanes)
		return mentions.replace(s, func() ir.Stmt { return n.buildTurned(s, loop, termLanes) })
	})
}

func isWorthSeparating(loop counted) bool {
	body := *loop.body
	if len(loopsIn(body)) > 0 || !isStraightforward(body) || !isPlain(loop.Var) {
		return false
	}
	slow, calls := hasSlowMath(body, deepestCall), false
	divides := false
	eachExpr(body, func(e ir.Expr) bool {
		divides = divides || usesDivider(e)
		calls = calls || isCall(e)
		return true
	})
	if calls && !slow {
		return false
	}
	return slow || divides && arithmeticIn(body, variationOf(loop.Var, body)) >= costlyTerm+loop.stridedCost(body)
}

// withTermsApart returns a nest of two runs, or nil if the loop carries something else from trip to trip.
func withTermsApart(r ir.Range, body []ir.Stmt, shared map[*ir.Var]bool, aliases *alias.Scope) *nest {
	index := r.Var
	n := &nest{variation: variationOf(index, body), declared: map[*ir.Var]*[]ir.Stmt{}, keepsOrder: true}
	if n.isFixed(r.From) && n.isFixed(r.To) {
		n.least, n.most = r.From, r.To
	}
	newPlace := func(t ir.Type) ir.Expr {
		term := ir.Temp("term", t)
		n.wide, n.declared[term] = append(n.wide, term), &n.body
		n.body = append(n.body, &ir.Declare{Where: ir.At(index.At), Var: term})
		return ir.Ref(index.At, term)
	}
	start, adds := extractTerms(body, sumsOf(n.variation, body, shared, aliases), newPlace)
	if hasSlowMath(body, deepestCall) {
		first, tallies := extractTallies(n.variation, body, aliases, newPlace)
		start, adds = append(start, first...), append(adds, tallies...)
	}
	carries := slices.ContainsFunc(exposedIn(body), func(v *ir.Var) bool {
		return n.changes[v] > 0 && v.Rank() == 0 && (v.Type.Category == ir.Real || v.Type.Category == ir.Complex) && !v.Is(ir.Accumulator)
	})
	if len(adds) == 0 || len(adds) > mostTerms || carries {
		return nil
	}
	for _, list := range [][]ir.Stmt{append(start, body...), adds} {
		part := &run{Block: &ir.Block{Where: ir.At(list[0].Span()), Body: list}}
		n.runs, n.body = append(n.runs, part), append(n.body, part.Block)
	}
	return n
}

// extractTerms has the steps in body leave each term in a new place. It returns what must start a trip, and what then adds its terms.
func extractTerms(body []ir.Stmt, sums []total, newPlace func(ir.Type) ir.Expr) (start, adds []ir.Stmt) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		i := slices.IndexFunc(sums, func(t total) bool { return t.steps[s] != nil })
		if i < 0 {
			return s
		}
		block := &ir.Block{Where: ir.At(s.Span())}
		for _, value := range sums[i].steps[s] {
			term := newPlace(value.Type())
			start = append(start, ir.Set(block.At, term, nothing(value.Type())))
			block.Body = append(block.Body, ir.Set(block.At, term, value))
			adds = append(adds, ir.Set(block.At, sums[i].variable, ir.Plus(sums[i].variable, term)))
		}
		return block
	})
	return start, adds
}

// nothing is what leaves every sum as it is, even -0.
func nothing(t ir.Type) ir.Expr {
	if t.Category == ir.Complex {
		return ir.Apply(nothing(t.Part()).Span(), ir.MakeComplex, t, nothing(t.Part()), nothing(t.Part()))
	}
	return ir.Float(t, math.Copysign(0, -1))
}

// sumsOf finds the variables that a loop only adds to, once or never in a trip for each statement.
func sumsOf(trips variation, body []ir.Stmt, shared map[*ir.Var]bool, aliases *alias.Scope) (sums []total) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		if set, ok := s.(*ir.Assign); ok && isAddend(set.To, trips) {
			if terms := termsOf(set.From, set.To); len(terms) > 0 {
				sums = withStep(sums, set.To, ir.Add, s, terms)
			}
		}
		switch s.(type) {
		case *ir.Block, *ir.If:
			return true
		}
		return false
	})
	return slices.DeleteFunc(sums, func(t total) bool { return t.isOtherwiseUsed(trips, body, aliases) || !t.isSafeToTouch(body, shared) })
}

// isAddend accepts a real or complex variable, or an element that is the same in each trip.
func isAddend(e ir.Expr, trips variation) bool {
	if t := e.Type(); t.Category != ir.Real && t.Category != ir.Complex || t.Kind > 8 {
		return false
	}
	if element, ok := e.(*ir.Index); ok {
		if slices.ContainsFunc(element.Subs, func(s ir.Subscript) bool { return !trips.isFixed(s.Index) }) {
			return false
		}
		e = element.Base
	}
	return isOwnStorage(e)
}

// isOwnStorage reports whether e is a variable to which no pointer or equivalence leads.
func isOwnStorage(e ir.Expr) bool {
	ref, ok := e.(*ir.VarRef)
	return ok && ref.Var.Storage != ir.InArea && ref.Var.Storage != ir.Associated && !ref.Var.Is(ir.IsPointer|ir.Target|ir.Volatile|ir.Asynchronous)
}

// isSafeToTouch reports whether adding nothing to t can do no harm: it is the thread's own, or each trip adds to it anyway.
func (t total) isSafeToTouch(body []ir.Stmt, shared map[*ir.Var]bool) (safe bool) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		_, block := s.(*ir.Block)
		safe = safe || t.steps[s] != nil
		return block
	})
	v := ir.Root(t.variable)
	return safe && !mayLeave(body) || v.Storage == ir.Local && !shared[v] && !v.Is(ir.Shared) && !v.IsIndirect() && isWithinBounds(t.variable)
}

// termsOf returns what e adds to sum, in order.
func termsOf(e, sum ir.Expr) []ir.Expr {
	var terms []ir.Expr
	for op := asSum(e); op != nil && !op.Regroup; op = asSum(op.Args[0]) {
		left, right := op.Args[0], op.Args[1]
		if op.Op == ir.Sub {
			right = ir.Apply(op.At, ir.Neg, op.Of, right)
		} else if ir.SameExpr(right, sum) {
			left, right = right, left
		}
		if terms = append(terms, right); ir.SameExpr(left, sum) {
			slices.Reverse(terms)
			return terms
		}
	}
	return nil
}
