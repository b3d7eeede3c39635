package loops

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/ir"
)

// An offset bounds an integer in the body of a loop: it is from low to high, plus the index if it moves.
type offset struct {
	// value spells it without the variables that the body sets, but for the counters of the loops around it.
	value ir.Expr
	// low and high are Int64, and may be evaluated before the loop.
	low, high ir.Expr
	moves     bool
	// eased says that this is known only away from the edges.
	eased bool
}

func (o *offset) isMoving() bool { return o != nil && o.moves }

// offsets is what is known of the integers at one place in the body of a loop.
type offsets struct {
	index   *ir.Var
	known   map[*ir.Var]*offset
	eased   map[*ir.Var]bool
	marks   map[ir.Expr]bool
	own     map[*ir.Var]bool
	changed []ir.Expr // all that the body may set
	// reshapes says that the body has a call or a copy of a record, which may change a descriptor, or a target through a pointer component.
	reshapes bool
	doors    sideDoors
	aliases  *alias.Scope
}

func newOffsets(index *ir.Var, body []ir.Stmt, aliases *alias.Scope) offsets {
	o := offsets{
		index: index, known: map[*ir.Var]*offset{}, eased: map[*ir.Var]bool{}, marks: map[ir.Expr]bool{},
		own: variationOf(index, body).own, doors: sideDoorsOf(body, aliases), aliases: aliases,
	}
	for s := range ir.All[ir.Stmt](body) {
		if set, ok := s.(*ir.Assign); ok {
			o.changed, o.reshapes = append(o.changed, wholeOf(set.To)), o.reshapes || !set.To.Type().IsValue()
		}
		_, calls := s.(*ir.CallStmt)
		o.reshapes = o.reshapes || calls
		eachChanged(s, func(v *ir.Var) { o.changed = append(o.changed, ir.Ref(v.At, v)) })
	}
	return o
}

// marked returns e in a form that is known to stand for something more complex.
func (o *offsets) marked(e ir.Expr) ir.Expr {
	e = ir.Apply(e.Span(), ir.Paren, e.Type(), e)
	o.marks[e] = true
	return e
}

// note records an assignment.
func (o *offsets) note(to ir.Expr, value *offset) {
	ref, whole := to.(*ir.VarRef)
	switch {
	case !whole:
	case value == nil || !isPlain(ref.Var) || o.doors.leadTo(ref.Var):
		delete(o.known, ref.Var)
	default:
		o.known[ref.Var] = value
	}
}

// countersOf bounds the indices of a loop, within its body.
func (o *offsets) countersOf(s ir.Stmt) map[*ir.Var]*offset {
	var ranges []ir.Range
	switch s := s.(type) {
	case *ir.Do:
		if ref, ok := s.Var.(*ir.VarRef); ok && isPlain(ref.Var) && assigned(s.Body)[ref.Var] == 0 {
			ranges = []ir.Range{{Var: ref.Var, From: s.From, To: s.To, Step: s.Step}}
		}
	case *ir.Loop:
		ranges = s.Ranges
	}
	counters := map[*ir.Var]*offset{}
	for _, r := range ranges {
		if from, to := o.of(r.From), o.of(r.To); fitsInBlocks(r) && from != nil && to != nil && from.moves == to.moves {
			counters[r.Var] = &offset{value: ir.Ref(s.Span(), r.Var), low: from.low, high: to.high, moves: from.moves}
		}
	}
	return counters
}

// of returns nil if it knows no bounds of e.
func (o *offsets) of(e ir.Expr) *offset {
	if e == nil || e.Type().Category != ir.Integer || e.Rank() > 0 || e.Type().Kind < ir.Int32.Kind || e.Type().Kind > ir.Int64.Kind || !isBrief(e) {
		return nil
	}
	switch e := e.(type) {
	case *ir.IntConst:
		if int64(int32(e.Value)) == e.Value {
			return exactly(e)
		}
	case *ir.Operation:
		if result := o.ofOperation(e); result != nil && isBrief(result.value) && isBrief(result.low) && isBrief(result.high) {
			return result
		}
	case *ir.Index:
		return o.ofConstantElement(e)
	case *ir.Query:
		bound := (e.What == ir.ExtentOf || e.What == ir.LowerOf) && ir.IsConstant(e.Dim)
		if bound && !o.reshapes && isSafeToAsk(e.Object) && !o.own[ir.Root(e.Object)] {
			return exactly(e)
		}
	default:
		return o.ofVariable(e)
	}
	return nil
}

func exactly(e ir.Expr) *offset {
	wide := ir.As(ir.Int64, e)
	return &offset{value: e, low: wide, high: wide}
}

func (o *offsets) ofVariable(e ir.Expr) *offset {
	if ref, ok := e.(*ir.VarRef); ok {
		if known := o.known[ref.Var]; known != nil {
			result := *known
			result.eased = result.eased || o.eased[ref.Var]
			return &result
		}
		if ref.Var == o.index {
			return &offset{value: e, low: ir.I64(0), high: ir.I64(0), moves: true}
		}
	}
	// Sums of 32-bit integers cannot overflow the bounds.
	if e.Type().Kind != ir.Int32.Kind || !isName(e) || !isThere(e) || o.own[ir.Root(e)] || o.reshapes && ir.Root(e).Is(ir.Target) ||
		slices.ContainsFunc(o.changed, func(set ir.Expr) bool { return o.aliases.MayOverlap(e, set) }) {
		return nil
	}
	return exactly(e)
}

// isThere reports whether a name, which may be nil, can be read even where the program does not read it.
func isThere(e ir.Expr) bool {
	for ; e != nil; e = ir.Parent(e) {
		if v := ir.Named(e); v.IsIndirect() || v.Is(ir.Optional|ir.Volatile|ir.Asynchronous) || v.Storage == ir.Associated {
			return false
		}
	}
	return true
}

func (o *offsets) ofOperation(e *ir.Operation) *offset {
	if !slices.Contains([]ir.Op{ir.Paren, ir.Convert, ir.Neg, ir.Add, ir.Sub}, e.Op) {
		return nil
	}
	x := o.of(e.Args[0])
	switch {
	case x == nil:
		return nil
	case e.Op == ir.Paren, e.Op == ir.Convert && (e.Of.Kind >= e.Args[0].Type().Kind || o.marks[e]):
		return &offset{ir.As(e.Of, x.value), x.low, x.high, x.moves, x.eased || o.marks[e]}
	case e.Op == ir.Convert && !x.moves && x.low == x.high:
		return exactly(ir.As(e.Of, x.low))
	case e.Op == ir.Neg && !x.moves:
		return &offset{ir.Apply(e.At, ir.Neg, e.Of, x.value), ir.Minus(ir.I64(0), x.high), ir.Minus(ir.I64(0), x.low), false, x.eased}
	case len(e.Args) != 2:
		return nil
	}
	y := o.of(e.Args[1])
	if y == nil || y.moves && (x.moves || e.Op == ir.Sub) {
		return nil
	}
	low, high := y.low, y.high
	if e.Op == ir.Sub {
		low, high = high, low
	}
	result := &offset{ir.Binary(e.Op, x.value, y.value), ir.Binary(e.Op, x.low, low), ir.Binary(e.Op, x.high, high), x.moves || y.moves, x.eased || y.eased}
	if x.low == x.high && low == high {
		result.high = result.low
	}
	return result
}

// ofConstantElement bounds an element of a named constant, such as a table of directions, by all of them.
func (o *offsets) ofConstantElement(e *ir.Index) *offset {
	const mostValues = 128
	ref, ok := e.Base.(*ir.VarRef)
	if !ok || ref.Var.Storage != ir.Constant || e.Of.Kind != ir.Int32.Kind {
		return nil
	}
	table, ok := ref.Var.Init.(*ir.ArrayConst)
	if !ok || len(table.Elems) == 0 || len(table.Elems) > mostValues {
		return nil
	}
	subs := make([]ir.Subscript, len(e.Subs))
	for d, sub := range e.Subs {
		index := o.of(sub.Index)
		if index == nil || index.moves {
			return nil
		}
		subs[d].Index = index.value
	}
	values := make([]int64, len(table.Elems))
	for i, element := range table.Elems {
		if values[i], ok = ir.IntValue(element); !ok {
			return nil
		}
	}
	return &offset{value: ir.Subscripted(e.At, ref, subs), low: ir.I64(slices.Min(values)), high: ir.I64(slices.Max(values))}
}
