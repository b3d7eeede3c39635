package loops

import (
	"slices"

	"ferry/internal/ir"
)

// mostChoices bounds those of one loop, since each may double the elements in it.
const mostChoices = 12

// choice is a set of subscripts that one condition gives one of two values, as upwind differences do.
type choice struct {
	cond         *ir.VarRef
	then, orElse map[*ir.Var]ir.Expr
	used         bool
}

// splitChosenElements turns a(k), where k is i - 1 or i + 1, into a choice between a(i - 1)
// and a(i + 1). A vector loop then has two masked loads in place of a gather, which is far slower.
func splitChosenElements(body []ir.Stmt) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		loop, ok := asCounted(s)
		if !ok || hasInnerWork(*loop.body) {
			return true
		}
		if *loop.independent && isStraightforward(*loop.body) && !mayLeave(*loop.body) {
			changes, left := assigned(*loop.body), mostChoices
			for block := range ir.All[*ir.Block](*loop.body) {
				left -= splitIn(&block.Body, changes, left)
			}
			splitIn(loop.body, changes, left)
		}
		return false
	})
}

// splitIn returns how many choices it tried.
func splitIn(list *[]ir.Stmt, changes map[*ir.Var]int, most int) (tried int) {
	for i := 0; i < len(*list) && tried < most; i++ {
		s := asBranches((*list)[i], changes)
		if s == nil {
			continue
		}
		c := &choice{cond: ir.Ref(s.At, ir.Temp("chosen", s.Cond.Type())), then: subscriptsSet(s.Then, changes), orElse: subscriptsSet(s.Else, changes)}
		if len(c.then) == 0 || len(c.orElse) == 0 {
			continue
		}
		tried++
		ir.Inspect((*list)[i+1:], func(s ir.Stmt) bool {
			switch s := s.(type) {
			case *ir.Assign:
				s.From = c.value(s.From)
			case *ir.If:
				s.Cond = c.value(s.Cond)
			}
			return true
		})
		if c.used {
			saved := ir.Set(s.At, c.cond, s.Cond)
			s.Cond = c.cond
			*list = slices.Replace(*list, i, i+1, []ir.Stmt{&ir.Declare{Where: s.Where, Var: c.cond.Var}, saved, s}...)
			i += 2
		}
	}
	return tried
}

// asBranches returns an If, or what k = merge(a, b, c) is as one.
func asBranches(s ir.Stmt, changes map[*ir.Var]int) *ir.If {
	set, ok := s.(*ir.Assign)
	if !ok {
		branches, _ := s.(*ir.If)
		return branches
	}
	op, ok := set.From.(*ir.Operation)
	if _, whole := set.To.(*ir.VarRef); !ok || !whole || op.Op != ir.Choose {
		return nil
	}
	changes[ir.Root(set.To)]++
	return &ir.If{Where: set.Where, Cond: op.Args[0], Then: []ir.Stmt{ir.Set(set.At, set.To, op.Args[1])}, Else: []ir.Stmt{ir.Set(set.At, set.To, op.Args[2])}}
}

// subscriptsSet returns the integers that nothing but this branch and one other statement sets,
// with their values in terms of what holds throughout an iteration.
func subscriptsSet(branch []ir.Stmt, changes map[*ir.Var]int) map[*ir.Var]ir.Expr {
	values := map[*ir.Var]ir.Expr{}
	for _, s := range branch {
		set, ok := s.(*ir.Assign)
		if !ok {
			break
		}
		to, whole := set.To.(*ir.VarRef)
		if !whole || to.Of.Category != ir.Integer || changes[to.Var] != 2 || !isPlain(to.Var) {
			continue
		}
		value := ir.Substitute(set.From, func(ref *ir.VarRef) ir.Expr { return values[ref.Var] })
		if values[to.Var] = value; !isBrief(value) || ir.Contains(value, func(e ir.Expr) bool { return mayChange(e, changes) }) {
			delete(values, to.Var)
		}
	}
	return values
}

// mayChange reports whether a node of an expression may have another value later in the iteration.
func mayChange(e ir.Expr, changes map[*ir.Var]int) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return changes[e.Var] > 0 || !isPlain(e.Var)
	case *ir.Operation, *ir.IntConst:
		return false
	default:
		return true
	}
}

// value rewrites the elements that an expression reads.
func (c *choice) value(e ir.Expr) ir.Expr {
	if op, ok := e.(*ir.Operation); ok {
		return ir.MapOperands(op, c.value)
	}
	if _, element := e.(*ir.Index); !element || !e.Type().IsNumeric() {
		return e
	}
	given := func(values map[*ir.Var]ir.Expr) ir.Expr {
		return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr {
			if c.then[ref.Var] == nil || c.orElse[ref.Var] == nil {
				return nil
			}
			return values[ref.Var]
		})
	}
	then := given(c.then)
	if then == e {
		return e
	}
	c.used = true
	return ir.Pick(c.cond, then, given(c.orElse))
}
