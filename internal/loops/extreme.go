package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// regroupExtremes lets LLVM vectorize a loop with e = max(e, x), which it leaves scalar for fear of NaNs. The loop
// finds the largest x that is a number, which no order changes, and e is compared with that afterwards.
func regroupExtremes(body []ir.Stmt, aliases *alias.Scope) {
	shared := sharedByThreads(body)
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, ok := asCounted(s)
		if !ok || len(loopsIn(*loop.body)) > 0 || !onlyAssigns(*loop.body) {
			return s
		}
		list := []ir.Stmt{s}
		// An element is set after all of s, so it may not move with the outer indices of a nest either.
		for _, e := range extremesOf(variationOf(loop.Var, list), *loop.body, aliases) {
			// Any function could let another thread look.
			if v := ir.Root(e.variable); !hasImpureCalls(*loop.body) || v.Storage == ir.Local && !shared[v] {
				list = keptApart(e, list, *loop.body)
			}
		}
		if len(list) == 1 {
			return s
		}
		return &ir.Block{Where: ir.At(s.Span()), Body: list}
	})
}

// extremesOf finds the real variables and fixed elements that a loop uses only to keep the least or the greatest of some values.
func extremesOf(trips variation, body []ir.Stmt, aliases *alias.Scope) (found []total) {
	impure := hasImpureCalls(body)
	ir.Inspect(body, func(s ir.Stmt) bool {
		variable, op, values := asStep(s)
		keeps := variable != nil && (isRealVariable(variable) || ir.Parent(variable) != nil && variable.Type().Category == ir.Real && isAddend(variable, trips))
		// Any function could change a subscript, and the test of an If may not be merged with its own copy.
		if _, tests := s.(*ir.If); keeps && (ir.Parent(variable) != nil && impure || tests && hasImpureCalls([]ir.Stmt{s})) {
			keeps = false
		}
		if keeps {
			found = withStep(found, variable, op, s, values)
		}
		return !keeps
	})
	return slices.DeleteFunc(found, func(t total) bool { return t.isOtherwiseUsed(trips, body, aliases) })
}

// asStep recognizes e = max(e, x, ...), and if (x > e) e = x where the sign of a zero cannot depend on the order.
func asStep(s ir.Stmt) (variable ir.Expr, op ir.Op, values []ir.Expr) {
	switch s := s.(type) {
	case *ir.Assign:
		step, ok := s.From.(*ir.Operation)
		if !ok || step.Regroup || step.Op != ir.Min && step.Op != ir.Max {
			break
		}
		all := operandsOf(step, step.Op)
		if i := slices.IndexFunc(all, func(e ir.Expr) bool { return ir.SameExpr(e, s.To) }); i >= 0 {
			return s.To, step.Op, slices.Delete(all, i, i+1)
		}
	case *ir.If:
		test, ok := s.Cond.(*ir.Operation)
		if !ok || len(s.Then) != 1 || len(s.Else) > 0 || test.Op != ir.Greater && test.Op != ir.Less {
			break
		}
		set, ok := s.Then[0].(*ir.Assign)
		if !ok || !isMagnitude(set.From) {
			break
		}
		greater, less := test.Args[0], test.Args[1]
		if test.Op == ir.Less {
			greater, less = less, greater
		}
		if ir.SameExpr(greater, set.From) && ir.SameExpr(less, set.To) {
			return set.To, ir.Max, []ir.Expr{set.From}
		}
	}
	return nil, 0, nil
}

func isRealVariable(e ir.Expr) bool {
	ref, ok := e.(*ir.VarRef)
	return ok && ref.Of.Category == ir.Real && ref.Of.Kind <= 8 && isPlain(ref.Var) && !ref.Var.Is(ir.Optional)
}

func isMagnitude(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ok && op.Name == "fabs"
}

// operandsOf flattens a tree of one operator.
func operandsOf(e ir.Expr, op ir.Op) (operands []ir.Expr) {
	var add func(ir.Expr)
	add = func(e ir.Expr) {
		if inner, ok := e.(*ir.Operation); ok && inner.Op == op {
			for _, arg := range inner.Args {
				add(arg)
			}
		} else {
			operands = append(operands, e)
		}
	}
	add(e)
	return operands
}

// keptApart has the steps in body keep a variable of their own, and returns what is to take the place of loop.
func keptApart(e total, loop, body []ir.Stmt) []ir.Stmt {
	at, t := ir.At(e.variable.Span()), e.variable.Type()
	best, identity := ir.Ref(at.At, ir.Temp("best", t)), ir.Identity(e.op, t)
	best.Var.Attrs |= ir.Accumulator
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if e.steps[s] == nil {
			return s
		}
		block := &ir.Block{Where: ir.At(s.Span())}
		for _, value := range e.steps[s] {
			step := ir.Apply(block.At, e.op, t, best, ir.Binary(e.op, identity, value))
			step.Regroup = true
			block.Body = append(block.Body, ir.Set(block.At, best, step))
		}
		return block
	})
	beats := map[ir.Op]ir.Op{ir.Min: ir.Less, ir.Max: ir.Greater}[e.op]
	finish := &ir.If{Where: at, Cond: andThen(ir.Binary(beats, best, identity), ir.Binary(beats, best, e.variable)), Then: []ir.Stmt{ir.Set(at.At, e.variable, best)}}
	return slices.Concat([]ir.Stmt{&ir.Declare{Where: at, Var: best.Var}, ir.Set(at.At, best, identity)}, loop, []ir.Stmt{finish})
}
