package loops

import "ferry/internal/ir"

// variation says what may differ from one trip of a loop to another.
type variation struct {
	index   *ir.Var
	changes map[*ir.Var]int  // see assigned
	own     map[*ir.Var]bool // declared in the body, at any depth
	bound   map[*ir.Var]bool // see boundNames; may be nil
	// least and most are values that the index stays between. They may be nil.
	least, most ir.Expr
}

func variationOf(index *ir.Var, body []ir.Stmt) variation {
	v := variation{index: index, changes: assigned(body), own: map[*ir.Var]bool{}}
	for d := range ir.All[*ir.Declare](body) {
		v.own[d.Var] = true
	}
	return v
}

// assigned counts the places in list that may change each variable.
func assigned(list []ir.Stmt) map[*ir.Var]int {
	count := map[*ir.Var]int{}
	for s := range ir.All[ir.Stmt](list) {
		if set, ok := s.(*ir.Assign); ok {
			count[ir.Root(set.To)]++
		}
		eachChanged(s, func(v *ir.Var) { count[v] += 2 })
	}
	delete(count, nil)
	return count
}

// eachChanged visits the variables that a loop counts with, or that a call may set.
func eachChanged(s ir.Stmt, visit func(*ir.Var)) {
	note := func(e ir.Expr) {
		if v := ir.Root(e); v != nil {
			visit(v)
		}
	}
	switch s := s.(type) {
	case *ir.Do:
		note(s.Var)
	case *ir.Loop:
		for _, r := range s.Ranges {
			visit(r.Var)
		}
	case *ir.CallStmt:
		note(s.Result)
		for i, arg := range s.Call.Args {
			if params := s.Call.Iface().Params; i >= len(params) || params[i].Intent() != ir.IntentIn && !params[i].Is(ir.ByValue) {
				note(arg)
			}
		}
	}
}

// isFixed reports whether e, which may be nil, has one value in every trip.
func (v variation) isFixed(e ir.Expr) bool {
	fixed := true
	ir.InspectExpr(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Query:
			fixed = fixed && isName(e.Object) && !v.own[ir.Root(e.Object)] && v.isFixed(e.Dim)
			return false
		case *ir.VarRef:
			fixed = fixed && e.Var != v.index && v.changes[e.Var] == 0 && e.Rank() == 0 && e.Of.IsValue() && isPlain(e.Var)
		case *ir.Operation, *ir.IntConst, *ir.RealConst:
		default:
			fixed = false
		}
		return fixed
	})
	return fixed
}

// spellOutCopies puts the values in place of the compiler's own integers that only ever copy a loop's index, or what is fixed.
func spellOutCopies(index *ir.Var, body []ir.Stmt) {
	v, values := variationOf(index, body), map[*ir.Var]ir.Expr{}
	for set := range ir.All[*ir.Assign](body) {
		to, whole := set.To.(*ir.VarRef)
		if root := ir.Root(set.To); root == nil || root.Storage == ir.Associated && root.Type.Category == ir.Integer {
			return
		}
		if whole && to.Of.Category == ir.Integer && v.own[to.Var] && to.Var.Is(ir.Synthetic) && v.changes[to.Var] == 1 &&
			isBrief(set.From) && (v.isFixed(set.From) || v.changes[index] == 0 && isOffsetFrom(set.From, index, v.isFixed)) {
			values[to.Var] = set.From
		}
	}
	eachExpr(body, func(e ir.Expr) bool {
		if q, asks := e.(*ir.Query); asks {
			delete(values, ir.Named(q.Object))
		}
		return true
	})
	for s := range ir.All[ir.Stmt](body) {
		set, assigns := s.(*ir.Assign)
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) {
			if !assigns || e != &set.To || ir.Parent(*e) != nil {
				*e = ir.Substitute(*e, func(ref *ir.VarRef) ir.Expr { return values[ref.Var] })
			}
		}})
	}
}

// isName reports whether e is a variable or a component of one, with no subscript or substring on the way.
func isName(e ir.Expr) bool {
	for ; ir.Named(e) != nil; e = ir.Parent(e) {
		if ir.Parent(e) == nil {
			return true
		}
	}
	return false
}

// isPlain reports whether only a statement that names a variable can change it.
func isPlain(v *ir.Var) bool {
	return v.Storage != ir.InArea && v.Storage != ir.Associated && !v.IsIndirect() && !v.Is(ir.Target|ir.Volatile|ir.Asynchronous)
}

// isOffsetFrom reports whether e is index, plus or minus something fixed.
func isOffsetFrom(e ir.Expr, index *ir.Var, isFixed func(ir.Expr) bool) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return e.Var == index
	case *ir.Operation:
		switch {
		case e.Op == ir.Paren, e.Op == ir.Convert && e.Args[0].Type().Category == ir.Integer && e.Args[0].Type().Kind <= e.Of.Kind:
			return isOffsetFrom(e.Args[0], index, isFixed)
		case e.Op == ir.Add && isFixed(e.Args[0]):
			return isOffsetFrom(e.Args[1], index, isFixed)
		}
		return asSum(e) != nil && isFixed(e.Args[1]) && isOffsetFrom(e.Args[0], index, isFixed)
	default:
		return false
	}
}

// isBrief reports whether e is fit to stand in for a variable. Values that stand in each other could double at each step.
func isBrief(e ir.Expr) bool {
	const mostNodes = 64
	nodes := 0
	ir.InspectExpr(e, func(ir.Expr) bool {
		nodes++
		return nodes <= mostNodes
	})
	return nodes <= mostNodes
}
