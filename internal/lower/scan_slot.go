package lower

import "ferry/internal/ir"

// buildsInSlot reports whether the input phase uses an array item only by its elements. It can then work on the iteration's
// slot itself. Copying a private array there would stall, since a vector load waits for the store of one element.
func (t *tiledScan) buildsInSlot(item ir.Reduction) bool {
	only := t.Optimize && !t.CheckBounds && t.VectorBits > 0 && item.Combiner == nil && item.Shared.Rank() > 0 && item.Shared.Type().IsValue() && !item.Private.Is(ir.Target|ir.Volatile)
	for s := range ir.All[ir.Stmt](t.Input) {
		switch s.(type) {
		case *ir.Assign, *ir.If, *ir.Do, *ir.Block:
		default:
			return false
		}
	}
	mentions, elements := 0, 0
	ir.EachExpr(t.Input, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(e ir.Expr) bool {
			if ir.Named(e) == item.Private {
				mentions++
			} else if element, ok := e.(*ir.Index); ok && e.Rank() == 0 && ir.Named(element.Base) == item.Private {
				elements++
			}
			return true
		})
	})
	return only && mentions == elements
}

// useSlot has the input phase name the elements of a slot in place of those of an item.
func (t *tiledScan) useSlot(private, updates *ir.VarRef, position ir.Expr) {
	var rewrite func(ir.Expr) ir.Expr
	rewrite = func(e ir.Expr) ir.Expr {
		e = ir.MapOperands(e, rewrite)
		element, ok := e.(*ir.Index)
		if !ok || ir.Named(element.Base) != private.Var {
			return e
		}
		var at []ir.Expr
		for d, sub := range element.Subs {
			at = append(at, ir.Plus(ir.Minus(ir.As(ir.Int64, sub.Index), ir.LowerBound(private, d)), one))
		}
		return ir.Element(updates, append(at, position)...)
	}
	ir.EachExpr(t.Input, func(e *ir.Expr) { *e = rewrite(*e) })
}
