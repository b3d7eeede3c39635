package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// reusesOwnStorage reports whether the iterations that one team or thread runs may meet in an array that the others do not
// use: one that the region declares, a routine's local or dummy, or a column that its number selects. Such a loop
// can be shared, but each member must keep its iterations in order. Private copies are Synthetic, and exempt.
func (p *pass) reusesOwnStorage(n *nest, ctx context) bool {
	used := p.usageOf(n.Body)
	isOwn := func(e ir.Expr) bool {
		v := wholeVar(e)
		isIndex := slices.ContainsFunc(n.Ranges, func(r ir.Range) bool { return r.Var == v })
		if u := used.of[v]; u == nil || isIndex || isScalar(v) && u.does(writes) {
			return false
		}
		return !ctx.allShare(v)
	}
	index := n.Ranges[len(n.Ranges)-1].Var
	varies := func(e ir.Expr) bool {
		v := wholeVar(e)
		return v == index || used.of[v] != nil && used.of[v].does(writes)
	}
	for _, u := range used.vars {
		if isScalar(u.v) || u.v.Is(ir.Synthetic) && u.v.Storage != ir.Associated {
			continue
		}
		for _, a := range u.accesses {
			if a.how&writes != 0 && ir.Contains(a.designator, isOwn) && !isSteppedBy(a.designator, index, varies) {
				return true
			}
		}
	}
	return false
}

// allShare reports whether v is known to be one variable for all teams and threads that run here.
func (ctx context) allShare(v *ir.Var) bool {
	switch {
	case v.IsStatic():
		return !v.Is(ir.ThreadLocal) && (v.Area == nil || !v.Area.ThreadLocal)
	case ctx.league != nil && ctx.league.shared.of[v] == nil:
		return false
	case ctx.shared != nil:
		return ctx.shared.of[v] != nil
	}
	return ctx.league != nil
}

// isSteppedBy reports whether a subscript on the way to e is a sum or a multiple of the index. Only to a multiple may it add what varies.
func isSteppedBy(e ir.Expr, index *ir.Var, varies func(ir.Expr) bool) bool {
	var follows func(ir.Expr) bool
	follows = func(x ir.Expr) bool {
		op, ok := x.(*ir.Operation)
		if !ok || !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Convert, ir.Paren}, op.Op) {
			return wholeVar(x) == index
		}
		i := slices.IndexFunc(op.Args, follows)
		return i >= 0 && (len(op.Args) == 1 || !ir.Contains(op.Args[1-i], varies) || op.Op != ir.Mul && ir.Contains(op.Args[i], isProduct) && !ir.Uses(op.Args[1-i], index))
	}
	for ; e != nil; e = ir.Parent(e) {
		if part, ok := e.(*ir.Index); ok && slices.ContainsFunc(part.Subs, func(s ir.Subscript) bool { return follows(s.Index) }) {
			return true
		}
	}
	return false
}

func isProduct(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ok && op.Op == ir.Mul
}

// runsInOrder reports whether a compute construct has one gang or one vector lane, so that its loops may rely on their order.
func runsInOrder(region *ir.Directive) bool {
	return leafOf(region) == directive.LeafACCSerial || ir.IsInt(gangCount(region), 1) || ir.IsInt(region.Arg(directive.ACCVectorLength), 1)
}
