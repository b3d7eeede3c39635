package loops

import "ferry/internal/ir"

// branches returns when each side of a condition may be wanted, as far as its switches tell: the parts that are the
// same in every trip. An array that a switch turns off is often a dummy with no storage behind it.
func (h *hoister) branches(cond, wanted ir.Expr) (then, orElse ir.Expr) {
	if exists := h.switchExists(cond); exists != nil {
		known := h.variable("known", andThen(wanted, exists))
		then = h.variable("wanted", andThen(known, ir.Frozen(ir.As(ir.Bool, cond))))
		return then, h.variable("wanted", andThen(known, ir.Negate(then)))
	}
	then = wanted
	for _, part := range conjuncts(cond) {
		then, _ = h.branches(part, then)
	}
	return then, wanted
}

// conjuncts returns the parts of a condition that must all hold for it to hold.
func conjuncts(cond ir.Expr) []ir.Expr {
	op, ok := cond.(*ir.Operation)
	if !ok {
		return nil
	}
	if orElse, constant := op.Args[len(op.Args)-1].(*ir.LogicalConst); op.Op == ir.Choose && constant && !orElse.Value {
		return op.Args[:2]
	}
	if op.Op == ir.And || op.Op == ir.Paren {
		return op.Args
	}
	return nil
}

// switchExists returns a test of whether a condition can be evaluated before the loop, or nil if it never can.
func (h *hoister) switchExists(e ir.Expr) ir.Expr {
	if !isBrief(e) {
		return nil
	}
	switch e := e.(type) {
	case *ir.IntConst, *ir.LogicalConst:
		return ir.Truth(true)
	case *ir.Query:
		asksAfter := e.What == ir.IsPresent || e.What == ir.HasData && isSafeToAsk(e.Object)
		if asksAfter && ir.Root(e.Object) != nil && !h.trips.own[ir.Root(e.Object)] {
			return ir.Truth(true)
		}
	case *ir.Operation:
		var exists ir.Expr = ir.Truth(true)
		for _, arg := range e.Args {
			part := h.switchExists(arg)
			if part == nil || e.Op == ir.Choose || mayTrap(e) && e.Of.Category != ir.Logical {
				return nil
			}
			exists = andThen(exists, part)
		}
		return exists
	default:
	}
	if x, ok := h.existenceOf(e); ok && isName(e) && (e.Type().Category == ir.Integer || e.Type().Category == ir.Logical) {
		return x.allocated
	}
	return nil
}
