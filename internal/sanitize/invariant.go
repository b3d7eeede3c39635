package sanitize

import (
	"slices"

	"ferry/internal/ir"
)

// changes is what a loop does that bears on testing its accesses beforehand.
type changes struct {
	written map[*ir.Var]int  // how many statements store to each variable or component
	moved   map[*ir.Var]bool // those that it declares, allocates, points elsewhere or replaces whole
	labels  map[*ir.Label]bool
	own     int // how many ranges the loop itself has

	opaque  bool // something in it may change what is mapped or lent
	calls   bool // procedures that may change variables that they are not given
	aliased bool // it stores an integer or a record under what may be another name
	jumps   bool
	leaves  bool // by a jump
}

func changesIn(loop ir.Stmt, inKernel bool) *changes {
	c := &changes{written: map[*ir.Var]int{}, moved: map[*ir.Var]bool{}, labels: map[*ir.Label]bool{}}
	list := []ir.Stmt{loop}
	for l := range ir.All[*ir.Label](list) {
		c.labels[l] = true
	}
	ir.Inspect(list, func(s ir.Stmt) bool {
		c.statement(s)
		ir.Parts(s, ir.Visitor{
			Declared: func(v *ir.Var) { c.moved[v] = true },
			Expr:     func(e *ir.Expr) { ir.InspectExpr(*e, func(e ir.Expr) bool { return c.expression(e, inKernel) }) },
		})
		return !c.opaque
	})
	return c
}

func (c *changes) statement(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		c.store(s.To)
	case *ir.Do:
		c.store(s.Var)
	case *ir.Atomic:
		c.store(s.Target)
		c.store(s.Old)
	case *ir.CallStmt:
		c.replace(s.Result)
	case *ir.PointAt:
		c.replace(s.Pointer)
	case *ir.Allocate:
		c.replace(s.Object)
		c.store(s.Stat)
	case *ir.Deallocate:
		c.replace(s.Object)
	case *ir.Goto:
		c.jumps, c.leaves = true, c.leaves || !c.labels[s.To]
	case *ir.Outline, *ir.Rebind, *ir.Fence:
		c.opaque = true
	}
}

func (c *changes) expression(e ir.Expr, inKernel bool) bool {
	call, ok := e.(*ir.Call)
	if !ok || call.Iface().Is(ir.NoReturn) {
		return true
	}
	if iface := call.Iface(); !iface.Is(ir.Pure) {
		c.opaque, c.calls = c.opaque || !inKernel || iface.Is(ir.Library), true
	}
	for i, arg := range call.Args {
		if maybe, ok := arg.(*ir.Maybe); ok {
			arg = maybe.Arg
		}
		switch dummy := dummyOf(call, i); {
		case dummy.Is(ir.ByValue) || dummy.Intent() == ir.IntentIn || arg == nil || !ir.IsDesignator(arg):
		case dummy.IsIndirect():
			c.replace(arg)
		default:
			c.store(arg)
		}
	}
	return true
}

// lastNamed returns the last variable or component on the way to a designator, or nil.
func lastNamed(e ir.Expr) *ir.Var {
	for e != nil && ir.Named(e) == nil {
		e = ir.Parent(e)
	}
	return ir.Named(e)
}

// anyNamed reports whether test holds for a variable or component on the way to a designator.
func anyNamed(e ir.Expr, test func(*ir.Var) bool) bool {
	for ; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); v != nil && test(v) {
			return true
		}
	}
	return false
}

func mayHaveAlias(v *ir.Var) bool {
	return v.Is(ir.IsPointer|ir.Target) || v.Storage == ir.Associated || v.Storage == ir.InArea
}

// isOwn reports whether only the procedure's own statements can change v.
func isOwn(v *ir.Var) bool {
	return (v.Storage == ir.Local || v.Is(ir.ByValue)) && !v.Is(ir.Shared|ir.Volatile) && !mayHaveAlias(v)
}

func (c *changes) store(e ir.Expr) {
	if e == nil {
		return
	}
	category := e.Type().Category
	c.written[lastNamed(e)]++
	if category == ir.Integer || category == ir.Record {
		c.aliased = c.aliased || ir.Root(e) == nil || anyNamed(e, mayHaveAlias)
	}
}

func (c *changes) isWritten(v *ir.Var) bool { return c.written[v] > 0 }

func (c *changes) replace(e ir.Expr) {
	if e != nil {
		c.moved[lastNamed(e)] = true
		c.store(e)
	}
}

// isFixed reports whether e has one value throughout the loop, and can be evaluated without a trap.
func (c *changes) isFixed(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.IntConst:
		return true
	case *ir.Query:
		return e.What.Type() == ir.Int64 && (e.Dim == nil || c.isFixed(e.Dim)) && c.isStrided(e.Object, nil)
	case *ir.Operation:
		if divisor, _ := ir.IntValue(e.Args[len(e.Args)-1]); (e.Op == ir.Div || e.Op == ir.Rem) && divisor <= 0 || e.Op == ir.Pow {
			return false
		}
		return !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return !c.isFixed(arg) })
	default:
	}
	root := ir.Root(e)
	return root != nil && e.Type().Category == ir.Integer && c.isStrided(e, nil) && !anyNamed(e, c.isWritten) && !root.Is(ir.Volatile) &&
		(!c.aliased || !anyNamed(e, mayHaveAlias)) && (!c.calls || isOwn(root) || root.Storage == ir.Dummy && !mayHaveAlias(root))
}

// isAffine reports whether an integer changes by a fixed amount at each step of each of some loops.
func (c *changes) isAffine(e ir.Expr, loops []ir.Range) bool {
	if ref, ok := e.(*ir.VarRef); ok && slices.ContainsFunc(loops, func(r ir.Range) bool { return r.Var == ref.Var }) {
		return true
	}
	op, ok := e.(*ir.Operation)
	if !ok || e.Type().Category != ir.Integer {
		return c.isFixed(e)
	}
	switch args := op.Args; op.Op {
	case ir.Add, ir.Sub, ir.Neg, ir.Paren, ir.Convert:
		return !slices.ContainsFunc(args, func(arg ir.Expr) bool { return !c.isAffine(arg, loops) })
	case ir.Mul:
		return c.isFixed(args[0]) && c.isAffine(args[1], loops) || c.isFixed(args[1]) && c.isAffine(args[0], loops)
	default:
		return c.isFixed(e)
	}
}

// isStrided reports whether the address of a designator is affine in some loops; with none, whether it is fixed.
func (c *changes) isStrided(e ir.Expr, loops []ir.Range) bool {
	switch e := e.(type) {
	case *ir.VarRef:
		return !c.moved[e.Var] && (!c.calls || !e.Var.Is(ir.IsPointer) || !e.Var.IsStatic())
	case *ir.Component:
		if !e.Field.IsIndirect() {
			return c.isStrided(e.Base, loops)
		}
		return !c.moved[e.Field] && !anyNamed(e.Base, c.isWritten) && c.isStrided(e.Base, nil)
	case *ir.Index:
		return c.isStrided(e.Base, loops) && !slices.ContainsFunc(e.Subs, func(s ir.Subscript) bool {
			return slices.ContainsFunc([]ir.Expr{s.From, s.To, s.Step}, func(x ir.Expr) bool { return x != nil && !c.isFixed(x) }) ||
				s.Index != nil && !c.isAffine(s.Index, loops)
		})
	case *ir.Part:
		return c.isStrided(e.Base, loops)
	default:
		return false
	}
}

func mayBeMissing(v *ir.Var) bool { return v.IsIndirect() || v.Is(ir.Optional) || v.Rank() > 0 }

// locatesSafely reports whether finding a designator loads only from storage that exists whatever the loop's conditions say.
func locatesSafely(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		index, ok := e.(*ir.Index)
		if ok && slices.ContainsFunc(index.Subs, func(s ir.Subscript) bool { return s.Index == nil || !loadsSafely(s.Index) }) {
			return false
		}
		if ir.IsCell(e) && anyNamed(ir.Parent(e), mayBeMissing) {
			return false
		}
	}
	return true
}

// loadsSafely is locatesSafely for the value of a fixed or affine integer.
func loadsSafely(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Query:
		return locatesSafely(e.Object)
	case *ir.Operation:
		return !slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return !loadsSafely(arg) })
	default:
		return !anyNamed(e, mayBeMissing)
	}
}
