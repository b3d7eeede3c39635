package loops

import (
	"slices"
	"sync"

	"ferry/internal/ir"
)

// mostChains is how many sums a loop may carry before it is bound by throughput, where fusing wins.
const mostChains = 3

// shortenChains keeps the product in s = s + a*b apart from the sum. Each trip waits for
// the last one's sum, and on many processors an addition takes half as long as a fused one.
func shortenChains(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if !ok || len(loopsIn(*loop.body)) > 0 {
			return true
		}
		for s := range ir.All[*ir.Assign](*loop.body) {
			loop.carriedLast(s)
		}
		if chains := chainsOf(loop); len(chains) <= mostChains {
			keepProductsApart(chains, *loop.body)
			shortenCalleesChains(loop)
		}
		return false
	})
}

// keepProductsApart does so for some updates among the statements of body.
func keepProductsApart(updates []*ir.Assign, body []ir.Stmt) {
	changes := sync.OnceValue(func() map[*ir.Var]int { return assigned(body) })
	for _, s := range updates {
		if !gathersFromItself(s) {
			s.From = withProductsApart(s.From, func(v *ir.Var) bool { return v != ir.Root(s.To) && changes()[v] > 0 })
		}
	}
}

// gathersFromItself recognizes a row of a sparse triangular solve. That is short, and waits for its factor from the row before.
func gathersFromItself(s *ir.Assign) bool {
	set, isElement := s.To.(*ir.Index)
	return isElement && ir.Contains(s.From, func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		return ok && !ir.SameExpr(e, set) && ir.SameExpr(element.Base, set.Base) && slices.ContainsFunc(element.Subs, func(sub ir.Subscript) bool {
			_, listed := unwidened(sub.Index).(*ir.Index)
			return listed
		})
	})
}

// chainsOf lists the updates of reals that are the same in every trip, and that keep their order.
func chainsOf(loop counted) (chains []*ir.Assign) {
	changes, carried := assigned(*loop.body), sync.OnceValue(func() []*ir.Var { return exposedIn(*loop.body) })
	changes[loop.Var]++
	for s := range ir.All[*ir.Assign](*loop.body) {
		moves := ir.Contains(s.To, func(e ir.Expr) bool {
			ref, ok := e.(*ir.VarRef)
			return ok && ref.Var != ir.Root(s.To) && changes[ref.Var] > 0
		})
		if isOrderedUpdate(s) && !moves && slices.Contains(carried(), ir.Root(s.To)) {
			chains = append(chains, s)
		}
	}
	return chains
}

// shortenCalleesChains is for the updates that subroutines make to a scalar which every trip gives them.
func shortenCalleesChains(loop counted) {
	carried := sync.OnceValue(func() []*ir.Var { return exposedIn(*loop.body) })
	for s := range ir.All[*ir.CallStmt](*loop.body) {
		callee := bodyOf(s.Call)
		if callee == nil || len(callee.Params) != len(s.Call.Args) {
			continue
		}
		var chains []*ir.Assign
		for set := range ir.All[*ir.Assign](callee.Body) {
			i := slices.Index(callee.Params, ir.Named(set.To))
			if i >= 0 && isOrderedUpdate(set) && isName(s.Call.Args[i]) && slices.Contains(carried(), ir.Root(s.Call.Args[i])) {
				chains = append(chains, set)
			}
		}
		if len(chains) <= mostChains {
			keepProductsApart(chains, callee.Body)
		}
	}
}

func isOrderedUpdate(s *ir.Assign) bool {
	return isUpdate(s) && !s.From.(*ir.Operation).Regroup && s.To.Type().Category == ir.Real
}

// asSum returns e if it is an addition or a subtraction.
func asSum(e ir.Expr) *ir.Operation {
	if op, ok := e.(*ir.Operation); ok && (op.Op == ir.Add || op.Op == ir.Sub) {
		return op
	}
	return nil
}

// isUpdate reports whether s adds terms to its own left side.
func isUpdate(s *ir.Assign) bool {
	for sum := asSum(s.From); sum != nil; sum = asSum(sum.Args[0]) {
		if ir.SameExpr(sum.Args[0], s.To) || ir.SameExpr(sum.Args[1], s.To) {
			return true
		}
	}
	return false
}

// withProductsApart also encloses what may turn out to be a product: a call, or a variable that has just been set.
func withProductsApart(e ir.Expr, isSet func(*ir.Var) bool) ir.Expr {
	if asSum(e) != nil {
		return ir.MapOperands(e, func(term ir.Expr) ir.Expr { return withProductsApart(term, isSet) })
	}
	_, isCall := e.(*ir.Call)
	if op, ok := e.(*ir.Operation); isCall || ok && (op.Op == ir.Mul || op.Op == ir.Pow) || ir.Root(e) != nil && isSet(ir.Root(e)) {
		return ir.Apply(e.Span(), ir.Paren, e.Type(), e)
	}
	return e
}

// carriedLast regroups min(a, b, c) of integers so that the operand from the trip before, which is the last to be known, is the last to be used.
func (c counted) carriedLast(s *ir.Assign) {
	extreme, ok := s.From.(*ir.Operation)
	if !ok || extreme.Of.Category != ir.Integer || extreme.Op != ir.Min && extreme.Op != ir.Max {
		return
	}
	holders := []ir.Expr{s.To}
	for other := range ir.All[*ir.Assign](*c.body) {
		if ir.SameExpr(other.From, s.To) {
			holders = append(holders, other.To)
		}
	}
	isNeighbour := func(e ir.Expr) bool {
		return slices.ContainsFunc(holders, func(holder ir.Expr) bool { return c.holdsLastTrips(holder, e) })
	}
	var early, late []ir.Expr
	for _, e := range operandsOf(extreme, extreme.Op) {
		if ir.Contains(e, isNeighbour) {
			late = append(late, e)
		} else if ir.IsConstant(e) && extreme.Of.Kind <= ir.Int64.Kind {
			// LLVM would move it to the end.
			early = append(early, ir.Opaque(e))
		} else {
			early = append(early, e)
		}
	}
	if len(early) < 2 || len(late) == 0 || ir.IsAmong(s.To, late) {
		return
	}
	join := func(operands []ir.Expr) ir.Expr {
		joined := operands[0]
		for _, operand := range operands[1:] {
			joined = ir.Apply(extreme.At, extreme.Op, extreme.Of, joined, operand)
		}
		return joined
	}
	s.From = join(slices.Concat(early, late))
}

// holdsLastTrips reports whether e is a scalar that the loop sets, or the neighbour of such an element.
func (c counted) holdsLastTrips(set, e ir.Expr) bool {
	element, isElement := set.(*ir.Index)
	other, ok := e.(*ir.Index)
	if !isElement || !ok {
		return ir.SameExpr(set, e)
	}
	return ir.SameExpr(other.Base, element.Base) && slices.EqualFunc(other.Subs, element.Subs, func(a, b ir.Subscript) bool {
		return ir.SameSubscript(a, b) != ir.Uses(b.Index, c.Var)
	})
}
