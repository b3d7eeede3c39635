package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// use is a designator that the body of a nest reads or sets. Its run is nil if all lanes share the statement.
type use struct {
	expr ir.Expr
	run  *run
}

// mayInterleave reports whether the lanes of a serial loop can take turns at each run, and give what they would one after another.
// Unless they keep their order within a run, they may share no element that one sets.
func (n *nest) mayInterleave(aliases *alias.Scope, ordered bool) bool {
	uses, ok := n.uses()
	if !ok || n.changes[n.index] > 0 {
		return false
	}
	exposed := exposedIn(n.body)
	changed := []*ir.Var{n.index}
	for v := range n.changes {
		changed = append(changed, v)
	}
	for _, v := range changed {
		whole := ir.Ref(v.At, v)
		var own []use
		for _, u := range uses {
			if ir.Root(u.expr) == v {
				own = append(own, u)
			} else if aliases.MayOverlap(whole, wholeOf(u.expr)) {
				return false
			}
		}
		switch {
		case v == n.index || v == n.going || n.declared[v] != nil || slices.ContainsFunc(n.runs, func(r *run) bool { return n.isIndexOrInner(v, r) }):
		case n.elementsSet[v] > 0:
			ok = ok && n.elementsSet[v] == n.changes[v] && n.keepsFieldsApart(v, uses, aliases)
		case v.Rank() > 0:
			own = n.contested(own, aliases)
			ok = ok && (n.keepsLanesApart(own) || ordered && n.keepsTripsApart(own))
		default:
			ok = ok && v.Type.IsValue() && (n.staysInOrder(v, own) || !slices.Contains(exposed, v) && n.leavesLastValue(v))
		}
	}
	return ok
}

// keepsFieldsApart reports whether no two lanes use one element of any array component that the body sets in a record.
func (n *nest) keepsFieldsApart(record *ir.Var, uses []use, aliases *alias.Scope) bool {
	var judged []ir.Expr
	for set := range ir.All[*ir.Assign](n.body) {
		array := ir.Parent(set.To)
		if ir.Root(set.To) != record || ir.IsAmong(array, judged) {
			continue
		}
		judged = append(judged, array)
		rivals := slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return !aliases.MayOverlap(array, wholeOf(u.expr)) })
		if len(rivals) == 0 || slices.ContainsFunc(rivals, func(u use) bool { return !ir.SameExpr(ir.Parent(u.expr), array) }) || !n.keepsLanesApart(rivals) {
			return false
		}
	}
	return true
}

// isFieldElement reports whether e is an element of a component of a scalar record, as grid%u(i, j) is.
func isFieldElement(e ir.Expr) bool {
	element, ok := e.(*ir.Index)
	return ok && e.Rank() == 0 && ir.Parent(element.Base) != nil && isName(element.Base) && ir.Parent(element.Base).Rank() == 0
}

// wholeOf drops the subscripts of a designator, which differ from one iteration to another.
func wholeOf(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Index:
		return wholeOf(e.Base)
	case *ir.Component:
		return &ir.Component{Info: e.Info, Base: wholeOf(e.Base), Field: e.Field}
	default:
		return e
	}
}

// uses fails on calls, and on anything else whose effects it cannot list.
func (n *nest) uses() (uses []use, ok bool) {
	ok = true
	var current *run
	var visit func(ir.Expr) ir.Expr
	inside := func(e ir.Expr) {
		for ; e != nil; e = ir.Parent(e) {
			ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
				if operand != ir.Parent(e) {
					visit(operand)
				}
				return operand
			})
		}
	}
	visit = func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.Query:
			ok = ok && (e.What == ir.ExtentOf || e.What == ir.LowerOf || e.What == ir.HasData)
			inside(e.Object)
		case *ir.Operation:
			ir.MapOperands(e, visit)
		default:
			if root := ir.Root(e); root != nil {
				ok = ok && e.Rank() == 0 && e.Type().IsValue() && !root.Is(ir.Volatile|ir.Asynchronous)
				uses = append(uses, use{e, current})
				inside(e)
			} else {
				ok = ok && ir.IsConstant(e)
			}
		}
		return e
	}
	var walk func(*[]ir.Stmt)
	walk = func(list *[]ir.Stmt) {
		for _, s := range *list {
			outer := current
			if i := slices.IndexFunc(n.runs, func(r *run) bool { return ir.Stmt(r.Block) == s }); i >= 0 {
				current = n.runs[i]
			}
			if set, isSet := s.(*ir.Assign); isSet && !isVariableOrElement(set.To) {
				ok = false
			}
			ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { visit(*e) }, List: walk})
			current = outer
		}
	}
	walk(&n.body)
	return uses, ok
}

// contested leaves out the uses of components that the body never sets.
func (n *nest) contested(uses []use, aliases *alias.Scope) []use {
	var set []ir.Expr
	for s := range ir.All[*ir.Assign](n.body) {
		if ir.Root(s.To) == ir.Root(uses[0].expr) && !ir.IsAmong(wholeOf(s.To), set) {
			set = append(set, wholeOf(s.To))
		}
	}
	return slices.DeleteFunc(uses, func(u use) bool {
		_, part := u.expr.(*ir.Component)
		return part && elementOf(u.expr) != nil && !slices.ContainsFunc(set, func(e ir.Expr) bool { return aliases.MayOverlap(e, wholeOf(u.expr)) })
	})
}

// elementOf returns the element of a named array that e is, or is a plain component of; or nil.
func elementOf(e ir.Expr) *ir.Index {
	if isFieldElement(e) {
		return e.(*ir.Index)
	}
	if part, ok := e.(*ir.Component); ok && !part.Field.IsIndirect() {
		e = part.Base
	}
	if element, ok := e.(*ir.Index); ok && ir.Parent(element.Base) == nil && ir.Named(element.Base) != nil {
		return element
	}
	return nil
}

func isVariableOrElement(e ir.Expr) bool {
	_, whole := e.(*ir.VarRef)
	return whole || elementOf(e) != nil
}

// keepsLanesApart reports whether no two lanes use one element of an array.
func (n *nest) keepsLanesApart(uses []use) bool { return n.shareSubscript(uses, n.index) }

// keepsTripsApart reports whether each element is used in just one trip of one inner loop, where the lanes keep their order.
func (n *nest) keepsTripsApart(uses []use) bool {
	r := uses[0].run
	if r == nil || r.serial != 1 || slices.ContainsFunc(uses, func(u use) bool { return u.run != r }) {
		return false
	}
	if nested, ok := r.loop.(*ir.Loop); ok && len(nested.Ranges) > 1 {
		return false
	}
	loop, ok := asCounted(r.loop)
	return ok && len(loopsIn(*loop.body)) == 0 && n.shareSubscript(uses, loop.Var)
}

// shareSubscript reports whether all the elements have one subscript in common that is different for each value of index.
func (n *nest) shareSubscript(uses []use, index *ir.Var) bool {
	subscript := func(u use, d int) ir.Expr {
		if element := elementOf(u.expr); element != nil {
			return n.spelledOut(element.Subs[d].Index)
		}
		return nil
	}
	leader := elementOf(uses[0].expr)
	if leader == nil {
		return false
	}
	for d := range leader.Subs {
		first := subscript(uses[0], d)
		if first != nil && isOffsetFrom(first, index, n.isFixed) && !slices.ContainsFunc(uses, func(u use) bool { return !ir.SameExpr(first, subscript(u, d)) }) {
			return true
		}
	}
	return false
}

// spelledOut replaces the temporaries that the body sets once by their values.
func (n *nest) spelledOut(e ir.Expr) ir.Expr {
	if n.values == nil {
		n.values = map[*ir.Var]ir.Expr{}
		for set := range ir.All[*ir.Assign](n.body) {
			if to, whole := set.To.(*ir.VarRef); whole && n.own[to.Var] && n.changes[to.Var] == 1 {
				if value := n.spelledOut(set.From); isBrief(value) {
					n.values[to.Var] = value
				}
			}
		}
	}
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return n.values[ref.Var] })
}

// staysInOrder reports whether a scalar is used only in one run outside the inner loops, which the lanes do one after another.
func (n *nest) staysInOrder(v *ir.Var, uses []use) bool {
	if len(uses) == 0 || !isPlain(v) || slices.Contains(n.wide, v) {
		return false
	}
	r := uses[0].run
	return r != nil && r.serial == 0 && !slices.ContainsFunc(uses, func(u use) bool { return u.run != r })
}

// leavesLastValue reports whether a scalar that each iteration starts afresh ends as the last to set it would leave it.
func (n *nest) leavesLastValue(v *ir.Var) bool {
	return !n.isSetSometimes(v) || n.isDead != nil && n.isDead(v) ||
		slices.Contains(n.wide, v) && isReplacedBy(n.body, v)
}

// isSetSometimes reports whether some lanes may set a scalar where others do not, so that the last need not leave its value.
func (n *nest) isSetSometimes(v *ir.Var) (found bool) {
	for _, r := range n.runs {
		found = found || mayLeave(r.Body) && assigned(r.Body)[v] > 0
		ir.Inspect(r.Body, func(s ir.Stmt) bool {
			switch s.(type) {
			case *ir.Assign, *ir.Block:
				return true
			}
			found = found || assigned([]ir.Stmt{s})[v] > 0
			return false
		})
	}
	return found
}
