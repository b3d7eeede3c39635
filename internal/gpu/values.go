package gpu

import "ferry/internal/ir"

// values knows which scalars of a region have one value throughout.
type values struct {
	*region
	writeCounts map[*ir.Var]int
	// definitions has the value of each temporary that is assigned in one place.
	definitions map[*ir.Var]ir.Expr
	// callsImpure says that a procedure may change a static variable.
	callsImpure bool
}

func valuesOf(r *region) values {
	v := values{r, map[*ir.Var]int{}, map[*ir.Var]ir.Expr{}, false}
	v.callsImpure = holds(r.body.Body, func(s ir.Stmt) bool {
		return calls(s, func(call *ir.Call) bool { return !call.Iface().Is(ir.Pure | ir.Library) })
	})
	accessor(func(x *ir.Var, how effect) {
		if how&(writes|locates) != 0 {
			v.writeCounts[x]++
		}
	}).all(r.body.Body)
	for _, p := range r.params {
		if p.changed {
			v.writeCounts[p.Var]++
		}
	}
	for a := range ir.All[*ir.Assign](r.body.Body) {
		if to, ok := a.To.(*ir.VarRef); ok && to.Var.Is(ir.Synthetic) && isValueScalar(to.Var) && v.writeCounts[to.Var] == 1 && !ir.Uses(a.From, to.Var) {
			v.definitions[to.Var] = a.From
		}
	}
	return v
}

// rename has list, and what is known of the temporaries that it defines, use another variable.
func (v values) rename(list []ir.Stmt, from, to *ir.Var) {
	substitute(list, from, ref(to))
	for a := range ir.All[*ir.Assign](list) {
		if x := ir.Named(a.To); v.definitions[x] != nil {
			v.definitions[x] = a.From
		}
	}
}

// deepestDefinition bounds how many temporaries are looked through.
const deepestDefinition = 8

// onHost returns e in terms of what the host passes, or nil if the host cannot work it out. Evaluating it is always safe.
func (v values) onHost(e ir.Expr) ir.Expr {
	for range deepestDefinition {
		e = ir.Substitute(e, func(x *ir.VarRef) ir.Expr { return v.definitions[x.Var] })
	}
	if e == nil || ir.Contains(e, func(e ir.Expr) bool { return e.Type().Category == ir.Real && !ir.IsDesignator(e) }) {
		return nil
	}
	if !v.isFixed(e, func(x *ir.Var) bool {
		p := v.paramFor(x)
		return p != nil && p.Inline && !p.runtimes && v.writeCounts[x] == 0
	}) {
		return nil
	}
	return e
}

// isInvariant reports whether e has one value wherever the region evaluates it, given the temporaries known to.
func (v values) isInvariant(e ir.Expr, known map[*ir.Var]bool) bool {
	return v.isFixed(e, func(x *ir.Var) bool {
		p := v.paramFor(x)
		hasOneName := !x.Is(ir.Target|ir.Volatile) && x.Storage != ir.InArea && (!x.IsStatic() || !v.callsImpure) && len(v.around) == 0
		return known[x] || p != nil && (p.Inline || hasOneName && v.writeCounts[x] == 0)
	})
}

// isFixed reports whether e is made of constants, the bounds of outer arrays, and the scalars that pass the test.
func (v values) isFixed(e ir.Expr, test func(*ir.Var) bool) bool {
	switch e := e.(type) {
	case nil, *ir.IntConst, *ir.LogicalConst, *ir.RealConst, *ir.ComplexConst:
		return true
	case *ir.VarRef:
		return isValueScalar(e.Var) && !e.Var.Is(ir.Optional) && test(e.Var)
	case *ir.Query:
		return e.What < ir.IsPresent && v.hasFixedShape(e.Object, test)
	case *ir.Operation:
		if (e.Op == ir.Div || e.Op == ir.Rem || e.Op == ir.Pow) && !isNonzero(e.Args[1]) {
			return false
		}
		for _, arg := range e.Args {
			if !v.isFixed(arg, test) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

func isNonzero(e ir.Expr) bool {
	if op, ok := e.(*ir.Operation); ok && op.Op == ir.Max && ir.IsInt(op.Args[1], 1) {
		return true
	}
	n, constant := ir.IntValue(e)
	return constant && n != 0
}

func (v values) hasFixedShape(object ir.Expr, test func(*ir.Var) bool) bool {
	if section, ok := object.(*ir.Index); ok {
		for _, sub := range section.Subs {
			if !v.isFixed(sub.Index, test) || !v.isFixed(sub.From, test) || !v.isFixed(sub.To, test) || sub.Step != nil && !isNonzero(sub.Step) {
				return false
			}
		}
		object = section.Base
	}
	whole, ok := object.(*ir.VarRef)
	return ok && v.paramFor(whole.Var) != nil && (!whole.Var.IsIndirect() || !changesCell(v.body.Body, whole.Var))
}

// changesCell reports whether list may allocate or point x.
func changesCell(list []ir.Stmt, x *ir.Var) bool {
	names := func(e ir.Expr) bool { return e != nil && ir.Named(e) == x }
	return holds(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Allocate:
			return names(s.Object)
		case *ir.Deallocate:
			return names(s.Object)
		case *ir.PointAt:
			return names(s.Pointer)
		}
		return calls(s, func(call *ir.Call) bool {
			for i, dummy := range call.Iface().Params {
				if dummy.IsIndirect() && dummy.Intent() != ir.IntentIn && names(call.Args[i]) {
					return true
				}
			}
			return false
		})
	})
}
