package loops

import (
	"slices"

	"ferry/internal/ir"
)

// existence says whether a scalar can be read where the program might not have read it.
type existence struct {
	// allocated tests that its variable is present, and the allocatables on the way allocated; inRange tests that and its subscripts too.
	allocated, inRange ir.Expr
}

// existenceOf accepts a designator that is the same in every trip, if its existence can be tested. That of a pointer's target cannot.
func (v variation) existenceOf(e ir.Expr) (x existence, ok bool) {
	switch e := e.(type) {
	case *ir.VarRef:
		x, ok = existence{ir.Truth(true), ir.Truth(true)}, !v.own[e.Var] && e.Var != v.index && (e.Var.Storage != ir.Associated || v.bound[e.Var])
	case *ir.Component:
		x, ok = v.existenceOf(e.Base)
	case *ir.Index:
		if x, ok = v.existenceOf(e.Base); !ok || e.Rank() > 0 || !hasLastBound(e.Base) {
			return x, false
		}
		for d, sub := range e.Subs {
			x.inRange = andThen(x.inRange, isInRange(e.Base, d, sub.Index))
			ok = ok && v.isFixed(sub.Index) && !ir.Contains(sub.Index, mayTrap)
		}
		return x, ok
	default:
	}
	if !ok || ir.Named(e).Is(ir.IsPointer|ir.Volatile|ir.Asynchronous) {
		return x, false
	}
	if ir.Named(e).Is(ir.Optional) {
		x = existence{ir.Ask(ir.IsPresent, e), ir.Ask(ir.IsPresent, e)}
	}
	if ir.IsCell(e) || mayHaveNoStorage(ir.Named(e)) {
		// Behind a subscript that is out of range, only the program itself may look.
		x = existence{andThen(x.allocated, ir.Pick(x.inRange, ir.Ask(ir.HasData, e), ir.Truth(true))), andThen(x.inRange, ir.Ask(ir.HasData, e))}
	}
	return x, true
}

func isInRange(array ir.Expr, d int, subscript ir.Expr) ir.Expr {
	return ir.Binary(ir.UnsignedLess, ir.Minus(ir.As(ir.Int64, subscript), ir.LowerBound(array, d)), ir.Extent(array, d))
}

// mayHaveNoStorage accepts a dummy for which programs pass what is not allocated, if they know that it will not be used.
func mayHaveNoStorage(v *ir.Var) bool { return v.Storage == ir.Dummy && !v.Is(ir.ByValue|ir.Optional) }

// isSafeToAsk reports whether the descriptor of e can be read even where the program would not have used it.
func isSafeToAsk(e ir.Expr) bool {
	return isName(e) && isThere(ir.Parent(e)) && !ir.Named(e).Is(ir.Optional)
}

// hasLastBound is false for a last extent of 1 too, which old programs write for an assumed size.
func hasLastBound(array ir.Expr) bool {
	return ir.Named(array) != nil && ir.Named(array).Form != ir.AssumedSize && array.Shape()[array.Rank()-1] != 1
}

// andThen evaluates b only if a holds.
func andThen(a, b ir.Expr) ir.Expr { return ir.Pick(a, b, ir.Truth(false)) }

// mayTrap reports whether a node of a subscript can fail where the program would not have evaluated it.
func mayTrap(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Operation:
		return !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Min, ir.Max, ir.Paren, ir.Convert}, e.Op) || e.Args[0].Type().Category != ir.Integer
	case *ir.VarRef:
		return e.Var.Is(ir.Optional)
	case *ir.Query:
		return !isSafeToAsk(e.Object)
	default:
		return false
	}
}

// boundNames returns the associate names whose selectors are sure to exist, and to have bounds.
func boundNames(p *ir.Proc) map[*ir.Var]bool {
	bound := map[*ir.Var]bool{}
	for s := range ir.All[*ir.Associate](p.Body) {
		bound[s.Var] = isName(s.Selector) && isThere(s.Selector) && !ir.IsAssumedRank(s.Selector)
	}
	return bound
}
