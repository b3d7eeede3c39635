package loops

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/internal/threads/state"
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
			position := ir.Minus(ir.As(ir.Int64, sub.Index), ir.LowerBound(e.Base, d))
			x.inRange = andThen(x.inRange, ir.Binary(ir.UnsignedLess, position, ir.Extent(e.Base, d)))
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

// canTestExistence accepts a designator whose existence can be tested for any value of the index.
func (v variation) canTestExistence(e ir.Expr) bool {
	_, ok := v.existenceOf(ir.WithValue(e, v.index, ir.Int(v.index.Type, 0)))
	return ok
}

// allExist tests that such designators can be read, with a variable's value for the index.
func (v variation) allExist(designators []ir.Expr, index ir.Expr) ir.Expr {
	var exist ir.Expr = ir.Truth(true)
	for _, e := range designators {
		x, _ := v.existenceOf(ir.WithValue(e, v.index, index))
		exist = andThen(exist, x.inRange)
	}
	return exist
}

// holdsWholeArrays tests that the code is not running on a device with its own memory, which may have only a section.
func (o Options) holdsWholeArrays(at source.Span) ir.Expr {
	if !o.Offloads {
		return ir.Truth(true)
	}
	return ir.Negate(state.SeparateMemory(at))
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
