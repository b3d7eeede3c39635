package loops

import (
	"ferry/internal/alias"
	"ferry/internal/ir"
)

// A motion says how a subscript or an address changes from trip to trip. Of two that are combined, the later decides.
type motion uint8

const (
	still motion = iota
	adjacent
	strided
	irregular
)

// An access is a use of an array's element, or of a part of one.
type access struct {
	element, whole ir.Expr
	sets, strided  bool
}

// A trip has the accesses of a loop's body, in order.
type trip struct {
	accesses []access
	// loops counts the inner loops, which may come back to an earlier access.
	loops   int
	aliases *alias.Scope
	gapped  map[*ir.Var]bool
	changes map[*ir.Var]int
	moves   map[*ir.Var]motion
	// counters are those of inner loops, which LLVM may unroll.
	counters map[*ir.Var]bool
	// values has the temporaries that depend on nothing else that the body changes.
	values map[*ir.Var]ir.Expr
}

func (c counted) trip(gapped map[*ir.Var]bool, aliases *alias.Scope) *trip {
	t := &trip{
		aliases: aliases, gapped: gapped, changes: assigned(*c.body),
		moves: map[*ir.Var]motion{c.Var: adjacent}, counters: map[*ir.Var]bool{}, values: map[*ir.Var]ir.Expr{},
	}
	if jumpsBack(*c.body) {
		t.loops++
	}
	for v := range t.changes {
		if v.Type.IsValue() {
			t.moves[v] = strided
		}
	}
	if c.Step != nil && !ir.IsInt(c.Step, 1) && !ir.IsInt(c.Step, -1) {
		t.moves[c.Var] = strided
	}
	for s := range ir.All[ir.Stmt](*c.body) {
		t.stmt(s)
	}
	return t
}

func (t *trip) stmt(s ir.Stmt) {
	count := func(v *ir.Var, from ir.Expr) { t.loops, t.counters[v], t.moves[v] = t.loops+1, true, t.motionOf(from) }
	switch s := s.(type) {
	case *ir.Assign:
		t.note(s.From, false)
		t.note(s.To, true)
		if ref, ok := s.To.(*ir.VarRef); ok && t.changes[ref.Var] == 1 {
			t.moves[ref.Var] = t.motionOf(s.From)
			if value := t.spelled(s.From); ref.Var.Is(ir.Synthetic) && isBrief(value) && !t.shifts(value, nil) {
				t.values[ref.Var] = value
			}
		}
		return
	case *ir.Do:
		count(ir.Root(s.Var), s.From)
	case *ir.Loop:
		for _, r := range s.Ranges {
			count(r.Var, r.From)
		}
	case *ir.While:
		t.loops++
	}
	ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { t.note(*e, false) }})
}

func (t *trip) note(outer ir.Expr, sets bool) {
	parts := map[ir.Expr]bool{}
	ir.InspectExpr(outer, func(e ir.Expr) bool {
		if parts[ir.Parent(e)] = true; !parts[e] && e.Rank() == 0 && lastElement(e) != nil {
			element := t.spelled(e)
			t.accesses = append(t.accesses, access{element, wholeOf(e), sets && e == outer, t.isStrided(element)})
		}
		return true
	})
}

// lastElement returns the array element that e is, or is a part of.
func lastElement(e ir.Expr) *ir.Index {
	for ; e != nil; e = ir.Parent(e) {
		if element, ok := e.(*ir.Index); ok {
			return element
		}
	}
	return nil
}

func (t *trip) spelled(e ir.Expr) ir.Expr {
	return ir.Substitute(e, func(ref *ir.VarRef) ir.Expr { return t.values[ref.Var] })
}

// shifts reports whether e reads a variable, other than one array, that may have another value elsewhere in the trip.
func (t *trip) shifts(e ir.Expr, array *ir.Var) bool {
	return ir.Contains(e, func(x ir.Expr) bool { return ir.Root(x) != array && t.changes[ir.Root(x)] > 0 })
}

func (t *trip) motionOf(e ir.Expr) (most motion) {
	if q, asks := e.(*ir.Query); asks && isName(q.Object) {
		return still
	}
	if own := t.moves[ir.Root(e)]; own != still {
		return own
	}
	moving := 0
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		own := t.motionOf(operand)
		if most = max(most, own); own != still {
			moving++
		}
		return operand
	})
	switch op, computes := e.(*ir.Operation); {
	case most == still:
		return still
	case ir.IsDesignator(e):
		return irregular
	case computes && moving == 1 && (op.Op == ir.Add || op.Op == ir.Sub || op.Op == ir.Paren || op.Op == ir.Convert):
		return most
	}
	return max(most, strided)
}

// isStrided reports whether a designator may move by a few numbers from trip to trip.
func (t *trip) isStrided(e ir.Expr) bool {
	most := still
	for part := e; part != nil; part = ir.Parent(part) {
		element, ok := part.(*ir.Index)
		for d := 0; ok && d < len(element.Subs); d++ {
			own := t.motionOf(element.Subs[d].Index)
			switch {
			case own == still:
			case !t.mayBeShort(element, d):
				own = irregular
			case d > 0 || part != e || !e.Type().IsValue() || e.Type().Category == ir.Complex || t.gapped[ir.Named(element.Base)]:
				own = max(own, strided)
			}
			most = max(most, own)
		}
	}
	return most == strided
}

// mayBeShort reports whether a step along dimension d may pass few elements. Columns of unknown length
// are taken to be long if a trip stays in one row that is not constant.
func (t *trip) mayBeShort(e *ir.Index, d int) bool {
	size := e.Base.Shape()[:d].Size()
	if size != ir.Unknown {
		return size <= mostShuffled
	}
	row := e.Subs[0].Index
	return !ir.Contains(row, func(x ir.Expr) bool {
		ref, ok := x.(*ir.VarRef)
		return ok && ref.Rank() == 0 && ref.Of.IsValue() && t.changes[ref.Var] == 0
	})
}
