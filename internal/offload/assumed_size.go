package offload

import (
	"slices"

	"ferry/internal/flow"
	"ferry/internal/ir"
)

func isAssumedSize(e ir.Expr) bool { return wholeVar(e) != nil && wholeVar(e).Form == ir.AssumedSize }

// isFixed reports whether the host can work out e before some statements run, and they would get the same.
func (used *usage) isFixed(e ir.Expr) bool {
	return !ir.Contains(e, func(x ir.Expr) bool {
		if v := wholeVar(x); v != nil {
			return v.Storage != ir.Constant && (!isScalar(v) || v.Is(ir.Optional|ir.OnDevice) || slices.Contains(used.inside, v) ||
				used.of[v] == nil || used.of[v].does(writes))
		}
		op, computes := x.(*ir.Operation)
		return !ir.IsConstant(x) && (!computes || op.Op == ir.Div && !ir.IsConstant(op.Args[1]))
	})
}

// usedPart returns the section of an assumed-size array that ends with the last column that a region uses, or nil if that is not sure.
func usedPart(region *ir.Directive, u *use, used *usage) ir.Expr {
	array, last := ir.Ref(region.At, u.v), u.v.Rank()-1
	loops := loopsOfCertainStatements(region.Body, used)
	none := ir.Minus(ir.AskDim(ir.LowerOf, array, last), ir.I64(1))
	var ends []ir.Expr
	for _, a := range u.accesses {
		around, certain := loops[a.in]
		element := a.designator
		for element != nil && wholeVar(ir.Parent(element)) == nil {
			element = ir.Parent(element)
		}
		index, ok := element.(*ir.Index)
		if !ok || !certain || isPassedOn(a) || index.Subs[last].Index == nil {
			return nil
		}
		_, end := extremes(index.Subs[last].Index, around, used)
		if end == nil {
			return nil
		}
		for _, r := range around {
			end = ir.Pick(ir.Binary(ir.LessEqual, r.From, r.To), end, none)
		}
		if !ir.IsAmong(end, ends) {
			ends = append(ends, end)
		}
	}
	subs := make([]ir.Subscript, last+1)
	subs[last].To = none
	for _, end := range ends {
		subs[last].To = ir.Binary(ir.Max, subs[last].To, end)
	}
	return ir.Subscripted(region.At, array, subs)
}

// isPassedOn reports whether an element is an argument, through which a procedure may reach those after it.
func isPassedOn(a access) bool {
	return slices.ContainsFunc(callsIn(stmts(a.in)), func(call *ir.Call) bool { return slices.Contains(call.Args, a.designator) })
}

// loopsOfCertainStatements gives the ranges around each statement that runs at every iteration of loops with fixed limits.
func loopsOfCertainStatements(list []ir.Stmt, used *usage) map[ir.Stmt][]ir.Range {
	found := map[ir.Stmt][]ir.Range{}
	for s := range ir.All[ir.Stmt](list) {
		if len(flow.Targets(s)) > 0 {
			return found
		}
	}
	var walk func(list []ir.Stmt, around []ir.Range)
	walk = func(list []ir.Stmt, around []ir.Range) {
		for _, s := range list {
			found[s] = around
			var ranges []ir.Range
			switch s := s.(type) {
			case *ir.Block, *ir.Directive, *ir.Reduce:
			case *ir.Loop:
				ranges = s.Ranges
			case *ir.Do:
				ranges = []ir.Range{{Var: wholeVar(s.Var), From: s.From, To: s.To, Step: s.Step}}
			default:
				continue
			}
			inner := slices.Clip(around)
			for _, r := range ranges {
				if used.isFixed(r.From) && used.isFixed(r.To) && (r.Step == nil || ir.IsInt(r.Step, 1)) {
					inner = append(inner, ir.Range{Var: r.Var, From: ir.As(ir.Int64, r.From), To: ir.As(ir.Int64, r.To)})
				}
			}
			if len(inner) == len(around)+len(ranges) {
				ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { walk(*l, inner) }})
			}
		}
	}
	walk(list, nil)
	return found
}

// extremes returns the least and the greatest value of a subscript over some loops, or nils.
func extremes(e ir.Expr, loops []ir.Range, used *usage) (least, greatest ir.Expr) {
	for _, r := range loops {
		if r.Var != nil && r.Var == wholeVar(e) {
			return r.From, r.To
		}
	}
	op, computes := e.(*ir.Operation)
	switch {
	case e.Rank() > 0 || e.Type().Category != ir.Integer:
		return nil, nil
	case used.isFixed(e):
		return ir.As(ir.Int64, e), ir.As(ir.Int64, e)
	case !computes:
		return nil, nil
	case op.Op == ir.Paren || op.Op == ir.Convert:
		return extremes(op.Args[0], loops, used)
	case op.Op != ir.Add && op.Op != ir.Sub && op.Op != ir.Mul:
		return nil, nil
	}
	for _, r := range loops {
		if ir.Uses(op.Args[0], r.Var) && ir.Uses(op.Args[1], r.Var) {
			return nil, nil
		}
	}
	a, b := extremes(op.Args[0], loops, used)
	c, d := extremes(op.Args[1], loops, used)
	switch {
	case a == nil || c == nil:
		return nil, nil
	case op.Op == ir.Add:
		return ir.Plus(a, c), ir.Plus(b, d)
	case op.Op == ir.Sub:
		return ir.Minus(a, d), ir.Minus(b, c)
	case !used.isFixed(op.Args[0]) && !used.isFixed(op.Args[1]):
		return nil, nil
	}
	return ir.Binary(ir.Min, ir.Times(a, c), ir.Times(b, d)), ir.Binary(ir.Max, ir.Times(a, c), ir.Times(b, d))
}
